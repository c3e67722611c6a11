package io.lakegate.sql.trino.function;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.trino.type.Zones;
import io.lakegate.sql.value.Errors;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.joda.time.Chronology;
import org.joda.time.DateTimeField;
import org.joda.time.chrono.ISOChronology;

/** {@code date_trunc}, {@code date_add} and {@code date_diff}. Trino counts in milliseconds. */
final class DateArithmetic {
  private enum Unit {
    MILLISECOND(1, 0, Chronology::millisOfSecond),
    SECOND(1000, 0, Chronology::secondOfMinute),
    MINUTE(60_000, 0, Chronology::minuteOfHour),
    HOUR(3_600_000, 0, Chronology::hourOfDay),
    DAY(86_400_000, 0, Chronology::dayOfMonth),
    WEEK(7 * 86_400_000, 0, Chronology::weekOfWeekyear),
    MONTH(0, 1, Chronology::monthOfYear),
    QUARTER(0, 3, Chronology::monthOfYear),
    YEAR(0, 12, Chronology::year);

    private final long millis;
    private final int months;

    @SuppressWarnings("ImmutableEnumChecker") // A reference to a getter.
    private final Function<Chronology, DateTimeField> field;

    Unit(long millis, int months, Function<Chronology, DateTimeField> field) {
      this.millis = millis;
      this.months = months;
      this.field = field;
    }

    boolean isOfClock() {
      return compareTo(DAY) < 0;
    }

    /** How many of its field's units it has. */
    int width() {
      return this == QUARTER ? months : 1;
    }

    static Optional<Unit> find(String name, DataType type) {
      return Enums.getIfPresent(Unit.class, Ascii.toUpperCase(name))
          .toJavaUtil()
          .filter(unit -> !type.is(unit.isOfClock() ? TypeKind.DATE : TypeKind.TIME));
    }

    /** Empty unless it is a constant that suits the last argument. */
    static Optional<Unit> of(List<Expr> operands) {
      return Call.text(operands.get(0))
          .flatMap(name -> find(name, operands.get(operands.size() - 1).type()));
    }

    static Unit of(Arguments call) {
      DataType type = call.types().get(call.count() - 1);
      return find(call.text(0), type)
          .orElseThrow(
              () ->
                  Errors.invalidArgument(
                      "this is not a valid field of a " + TrinoTypes.name(type)));
    }
  }

  private DateArithmetic() {}

  static void addTo(TrinoFunctions table) {
    for (String type : List.of("date", "time", "timestamp", "zoned")) {
      table
          .scalar("date_trunc(varchar, " + type + ") $2")
          .means(DateArithmetic::truncation)
          .java(DateArithmetic::truncate);
      table
          .scalar("date_add(varchar, bigint, " + type + ") $3")
          .means(DateArithmetic::addition)
          .java(DateArithmetic::add);
      table
          .scalar("date_diff(varchar, " + type + ", " + type + ") bigint")
          .means(DateArithmetic::withoutZones)
          .duckdb((operands, result) -> new Template(distance(operands), operands))
          .java(DateArithmetic::difference);
    }
  }

  private static Object truncate(Arguments call) {
    Unit unit = Unit.of(call);
    DataType type = call.types().get(1);
    DateTimeField field = unit.field.apply(Points.calendar(type));
    long start = field.roundFloor(Points.millis(call.get(1)));
    if (unit == Unit.QUARTER) {
      start = field.roundFloor(field.add(start, -((field.get(start) - 1) % unit.months)));
    }
    return Points.ofMillis(start, type);
  }

  private static Object add(Arguments call) {
    Unit unit = Unit.of(call);
    DataType type = call.types().get(2);
    long micros = Points.micros(call.get(2));
    long amount = type.is(TypeKind.TIME) ? call.integer(1) % Unit.DAY.millis : call.integer(1);
    long moved =
        unit.field
            .apply(Points.calendar(type))
            .add(Math.floorDiv(micros, 1000), Math.multiplyExact(amount, unit.width()));
    return Points.of(
        Points.rounded(
            Math.multiplyExact(moved, 1000) + Math.floorMod(micros, 1000), TrinoTypes.digits(type)),
        type);
  }

  private static Object difference(Arguments call) {
    Unit unit = Unit.of(call);
    DataType type = call.types().get(1);
    if (type.is(TypeKind.TIME)) {
      return (Points.micros(call.get(2)) - Points.micros(call.get(1))) / (unit.millis * 1000);
    }
    return unit.field
            .apply(
                isFine(type, call.types().get(2))
                    ? ISOChronology.getInstanceUTC()
                    : Points.calendar(type))
            .getDifferenceAsLong(Points.millis(call.get(2)), Points.millis(call.get(1)))
        / unit.width();
  }

  /** Between timestamps that are finer than milliseconds, Trino counts in UTC. */
  private static boolean isFine(DataType start, DataType end) {
    return Math.max(TrinoTypes.digits(start), TrinoTypes.digits(end)) > 3;
  }

  private static Expr truncation(Call call) {
    return Unit.of(call.arguments())
        .filter(unit -> unit != Unit.MILLISECOND)
        .flatMap(
            unit ->
                onSteadyClock(
                    call,
                    local -> call.sql("_trunc_" + Ascii.toLowerCase(unit.name()) + "($1)", local)))
        .orElseGet(call::plain);
  }

  private static Expr addition(Call call) {
    return Unit.of(call.arguments())
        .filter(unit -> unit != Unit.MILLISECOND || TrinoTypes.digits(call.type()) >= 3)
        .flatMap(
            unit -> {
              String sum =
                  unit.months > 0
                      ? "_add_months($1, ($2 * " + unit.months + ")::int4)"
                      : "_add_micros($1, $2 * " + unit.millis * 1000 + ")";
              return onSteadyClock(call, local -> call.sql(sum, local, call.argument(1)));
            })
        .orElseGet(call::plain);
  }

  /** Changes the last argument as a plain timestamp, unless its zone's offset ever changes. */
  private static Optional<Expr> onSteadyClock(Call call, UnaryOperator<Expr> change) {
    Expr point = call.argument(call.arguments().size() - 1);
    return switch (call.type().kind()) {
      case DATE ->
          Optional.of(call.sql("$1::date", change.apply(call.sql("$1::timestamp", point))));
      case TIMESTAMP -> Optional.of(change.apply(point));
      case TIMESTAMPTZ ->
          Optional.of(TrinoTypes.requireZone(call.type()))
              .filter(zone -> zone.getRules().isFixedOffset())
              .map(
                  zone ->
                      new Zones(call.binding())
                          .instant(change.apply(Points.local(call, point)), zone));
      default -> Optional.empty();
    };
  }

  /** Days and more are counted on the clock of the first argument. */
  private static Expr withoutZones(Call call) {
    Optional<Unit> unit = Unit.of(call.arguments());
    if (unit.isEmpty() || !call.typeOf(1).is(TypeKind.TIMESTAMPTZ)) {
      return call.plain();
    }
    ZoneId zone =
        unit.get().isOfClock() || isFine(call.typeOf(1), call.typeOf(2))
            ? TrinoTypes.UTC
            : TrinoTypes.requireZone(call.typeOf(1));
    UnaryOperator<Expr> local =
        point ->
            Points.local(call, Call.retyped(point, TrinoTypes.zoned(TrinoTypes.MAX_DIGITS, zone)));
    return call.with(
        List.of(call.argument(0), local.apply(call.argument(1)), local.apply(call.argument(2))));
  }

  private static String distance(List<Expr> operands) {
    String millis = "date_trunc('millisecond', CAST(%s AS TIMESTAMP))";
    String ends = millis.formatted("$2") + ", " + millis.formatted("$3");
    return Unit.of(operands)
        .filter(unit -> !operands.get(1).type().is(TypeKind.TIME))
        .map(
            unit ->
                unit.months > 0
                    ? "(date_sub('month', " + ends + ") // " + unit.months + ")"
                    : "(date_sub('millisecond', " + ends + ") // " + unit.millis + ")")
        .orElse(Template.JAVA);
  }
}
