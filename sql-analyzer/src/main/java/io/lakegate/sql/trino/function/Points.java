package io.lakegate.sql.trino.function;

import com.google.common.math.LongMath;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.trino.type.Zones;
import io.lakegate.sql.value.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.joda.time.DateTimeZone;
import org.joda.time.chrono.ISOChronology;

/** Dates, times and timestamps as Joda-Time counts them, which is how Trino computes with them. */
final class Points {
  /** The types that have a date. */
  static final List<String> DATED = List.of("date", "timestamp", "zoned");

  private Points() {}

  static long micros(Object point) {
    if (point instanceof LocalDate date) {
      return Math.multiplyExact(date.toEpochDay(), Times.MICROS_PER_DAY);
    } else if (point instanceof LocalTime time) {
      return time.toNanoOfDay() / 1000;
    }
    return point instanceof Instant instant
        ? Times.epochMicros(instant)
        : Times.epochMicros((LocalDateTime) point);
  }

  static long millis(Object point) {
    return Math.floorDiv(micros(point), 1000);
  }

  /** A time wraps around midnight. */
  static Object of(long micros, DataType type) {
    return switch (type.kind()) {
      case DATE -> Times.timestamp(micros).toLocalDate();
      case TIME -> Times.timestamp(micros).toLocalTime();
      case TIMESTAMP -> Times.timestamp(micros);
      default -> Times.instant(micros);
    };
  }

  static Object ofMillis(long millis, DataType type) {
    return of(Math.multiplyExact(millis, 1000), type);
  }

  /** To so many digits of a second. A half goes up. */
  static long rounded(long micros, int digits) {
    long step = LongMath.pow(10, TrinoTypes.MAX_DIGITS - digits);
    return Math.floorDiv(micros + step / 2, step) * step;
  }

  static DateTimeZone joda(ZoneId zone) {
    return zone instanceof ZoneOffset offset
        ? DateTimeZone.forOffsetMillis(offset.getTotalSeconds() * 1000)
        : DateTimeZone.forID(zone.getId());
  }

  static ISOChronology calendar(DataType type) {
    return type.is(TypeKind.TIMESTAMPTZ)
        ? ISOChronology.getInstance(joda(TrinoTypes.requireZone(type)))
        : ISOChronology.getInstanceUTC();
  }

  /** What the value's own clock shows, as a date or as a timestamp without a zone. */
  static Expr local(Call call, Expr point) {
    if (point.type().is(TypeKind.TIME)) {
      return call.sql("_timestamp(_micros($1))", point);
    }
    return point.type().is(TypeKind.TIMESTAMPTZ) ? new Zones(call.binding()).local(point) : point;
  }
}
