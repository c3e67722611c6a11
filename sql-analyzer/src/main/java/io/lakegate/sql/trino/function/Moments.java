package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.DuckDbText.where;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.trino.type.TrinoCasts;
import io.lakegate.sql.trino.type.TrinoValues;
import io.lakegate.sql.trino.type.Zones;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Times;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.chrono.ISOChronology;
import org.joda.time.format.DateTimeFormatter;
import org.joda.time.format.ISODateTimeFormat;

/** The clock, time zones, Unix time and ISO 8601. */
final class Moments {
  private static final int DEFAULT_DIGITS = 3;

  /** Trino keeps an instant's milliseconds in 52 bits. */
  private static final long MAX_MILLIS = 1L << 51;

  private static final Pattern DURATION =
      Pattern.compile("\\s*(\\d+(?:\\.\\d+)?)\\s*([a-zA-Z]+)\\s*");
  private static final Map<String, Double> UNIT_MILLIS =
      Map.of("ns", 1e-6, "us", 1e-3, "ms", 1.0, "s", 1e3, "m", 6e4, "h", 3.6e6, "d", 8.64e7);

  private Moments() {}

  static void addTo(TrinoFunctions table) {
    clock(table);
    zones(table);
    unixTime(table);
    iso(table);
    for (String type : List.of("varchar", "timestamp", "zoned")) {
      table
          .scalar("date(" + type + ") date")
          .means(call -> new TrinoCasts(call.binding()).cast(call.argument(0), DataType.DATE));
    }
    table
        .scalar("parse_duration(varchar) millis")
        .trino("IF($1 IS NOT NULL, ARRAY[0, 0, to_milliseconds(parse_duration($1)) * 1000])")
        .java(call -> duration(call.text(0)));
  }

  private static void clock(TrinoFunctions table) {
    table.scalar("current_date() date").means(Moments::now);
    table.scalar("now() zoned(3)").means(Moments::now);
    Map.<String, BiFunction<Integer, ZoneId, DataType>>of(
            "current_timestamp(%s) zoned(3)", TrinoTypes::zoned,
            "localtimestamp(%s) timestamp(3)", (digits, zone) -> TrinoTypes.timestamp(digits),
            "localtime(%s) time(3)", (digits, zone) -> TrinoTypes.time(digits))
        .forEach(
            (signature, type) -> {
              for (String parameters : List.of("", "integer")) {
                table
                    .scalar(signature.formatted(parameters))
                    .typed(call -> type.apply(digits(call), call.session()))
                    .means(Moments::now);
              }
            });
    table
        .scalar("current_timezone() varchar")
        .means(call -> Expr.Literal.of(call.session().getId()));
  }

  private static int digits(Call call) {
    return call.arguments().isEmpty()
        ? DEFAULT_DIGITS
        : Call.integer(call.argument(0))
            .map(Math::toIntExact)
            .filter(digits -> digits >= 0)
            .orElseThrow(() -> Errors.invalidArgument("a precision must be a constant"));
  }

  private static Expr now(Call call) {
    Instant now = call.binding().context.now();
    DataType type = call.type();
    long micros =
        Points.micros(
            type.is(TypeKind.TIMESTAMPTZ) ? now : LocalDateTime.ofInstant(now, call.session()));
    return new Expr.Literal(
        type,
        Points.of(
            type.is(TypeKind.DATE) ? micros : Points.rounded(micros, TrinoTypes.digits(type)),
            type));
  }

  private static void zones(TrinoFunctions table) {
    Function<Call, DataType> inZone =
        call ->
            TrinoTypes.zoned(
                TrinoTypes.digits(call.typeOf(0)), zone(call.argument(1)).orElse(null));
    table
        .scalar("at_timezone(zoned, varchar) $1")
        .typed(inZone)
        .means(
            call ->
                zone(call.argument(1)).isPresent()
                    ? instantOnly(call.argument(0))
                    : call.with(List.of(instantOnly(call.argument(0)), call.argument(1))))
        .java(
            call -> {
              Zones.named(call.text(1));
              return call.get(0);
            });
    table
        .scalar("with_timezone(timestamp, varchar) zoned(3)")
        .typed(inZone)
        .means(
            call ->
                zone(call.argument(1))
                    .map(zone -> new Zones(call.binding()).instant(call.argument(0), zone))
                    .orElseGet(call::plain))
        .java(call -> call.timestamp(0).atZone(Zones.named(call.text(1))).toInstant());
  }

  /** Empty unless it is a constant, and valid. */
  private static Optional<ZoneId> zone(Expr name) {
    return name.isNullConstant()
        ? Optional.of(TrinoTypes.UTC)
        : Call.text(name).flatMap(Zones::parse);
  }

  private static void unixTime(TrinoFunctions table) {
    Entry instant =
        table
            .scalar("from_unixtime(double) zoned(3)")
            .duckdb(
                where(
                    "abs($1) < 2e11",
                    "make_timestamptz(CAST(floor($1 * 1000 + 0.5) AS BIGINT) * 1000)"))
            .java(call -> instant(Math.round(call.floating(0) * 1000)));
    Function<Call, Expr> ofFirst =
        call -> instant.apply(call.binding(), List.of(call.argument(0)), Modifiers.NONE);
    table
        .scalar("from_unixtime(double, varchar) zoned(3)")
        .typed(
            call ->
                TrinoTypes.zoned(
                    DEFAULT_DIGITS,
                    zone(call.argument(1))
                        .orElseThrow(
                            () ->
                                Errors.unsupported(
                                    "the zone of from_unixtime must be a constant, and valid"))))
        .means(ofFirst);
    table
        .scalar("from_unixtime(double, bigint, bigint) zoned(3)")
        .typed(call -> TrinoTypes.zoned(DEFAULT_DIGITS, offset(call)))
        .means(ofFirst);
    table
        .scalar("to_unixtime(zoned) double")
        .means(call -> call.with(List.of(instantOnly(call.argument(0)))))
        .duckdb(
            "(epoch_ms(date_trunc('millisecond', make_timestamp(epoch_us($1)))) / 1e3 + (epoch_us($1) % 1000 + 1000) % 1000 / 1e6)")
        .java(
            call ->
                Points.millis(call.get(0)) / 1e3
                    + Math.floorMod(Points.micros(call.get(0)), 1000) / 1e6);
  }

  private static ZoneId offset(Call call) {
    return Call.integer(call.argument(1))
        .flatMap(hours -> Call.integer(call.argument(2)).map(minutes -> hours * 60.0 + minutes))
        .filter(minutes -> Math.abs(minutes) <= 14 * 60)
        .map(minutes -> ZoneOffset.ofTotalSeconds((int) (minutes * 60)))
        .orElseThrow(
            () -> Errors.unsupported("the offset of from_unixtime must be a constant, and valid"));
  }

  private static Instant instant(long millis) {
    if (millis >= MAX_MILLIS || millis < -MAX_MILLIS) {
      throw Errors.invalidArgument("the timestamp is out of range");
    }
    return Instant.ofEpochMilli(millis);
  }

  private static void iso(TrinoFunctions table) {
    table
        .scalar("to_iso8601(date) varchar(16)")
        .duckdb(where("year($1) BETWEEN 1 AND 9999", "CAST($1 AS VARCHAR)"))
        .java(Moments::iso);
    for (String type : List.of("timestamp", "zoned")) {
      table
          .scalar("to_iso8601(" + type + ") varchar")
          .typed(
              call -> {
                int digits = TrinoTypes.digits(call.typeOf(0));
                return TrinoTypes.varchar(
                    (type.equals("zoned") ? 28 : 22) + digits + Math.min(digits, 1));
              })
          .java(Moments::iso);
    }
    DateTimeFormatter date = ISODateTimeFormat.dateElementParser().withZoneUTC();
    table
        .scalar("from_iso8601_date(varchar) date")
        .java(call -> Points.ofMillis(date.parseMillis(call.text(0)), DataType.DATE));
    zonedText(
        table,
        "from_iso8601_timestamp(varchar)",
        texts -> ISODateTimeFormat.dateTimeParser(),
        call -> true);
  }

  private static String isoLocal(long micros, DataType type) {
    LocalDateTime local = Times.timestamp(micros);
    return type.is(TypeKind.DATE)
        ? ISODateTimeFormat.date().withZoneUTC().print(micros / 1000)
        : local.toLocalDate()
            + "T"
            + TrinoValues.text(local.toLocalTime(), TrinoTypes.time(TrinoTypes.digits(type)));
  }

  private static String iso(Arguments call) {
    DataType type = call.types().get(0);
    if (!type.is(TypeKind.TIMESTAMPTZ)) {
      return isoLocal(Points.micros(call.get(0)), type);
    }
    ZonedDateTime zoned = ((Instant) call.get(0)).atZone(TrinoTypes.requireZone(type));
    if (zoned.getOffset().getTotalSeconds() % 60 != 0) {
      throw Errors.unsupported("ISO 8601 has no offset with seconds");
    }
    return isoLocal(Points.micros(zoned.toLocalDateTime()), type) + zoned.getOffset().getId();
  }

  /**
   * Adds a function that reads a timestamp whose text may give its zone. A type has one zone, so
   * where the text is no constant, that is taken for UTC and a row in another is refused. What only
   * needs the instant drops that check.
   *
   * @param mayNameZone false where each value is known to be in the session's zone
   */
  static void zonedText(
      TrinoFunctions table,
      String head,
      Function<List<String>, DateTimeFormatter> format,
      Predicate<Call> mayNameZone) {
    BiFunction<List<?>, ZoneId, DateTime> parse =
        (values, session) -> {
          List<String> texts = values.stream().map(String.class::cast).toList();
          return format
              .apply(texts)
              .withChronology(ISOChronology.getInstance(Points.joda(session)))
              .withOffsetParsed()
              .parseDateTime(texts.get(0));
        };
    Function<Arguments, DateTime> parsed =
        call -> parse.apply(call.values(), call.conversions().zone());
    Routine.Evaluation instant = call -> instant(parsed.apply(call).getMillis());
    // Trino's session is in UTC, so for any other it cannot be asked.
    Entry elsewhere = table.scalar("_" + head + " zoned(3)").java(instant);
    Entry inUtc =
        table
            .scalar("_in_utc_" + head + " boolean")
            .trino("(timezone(" + head.replaceFirst("\\(.*", "(\\$*)") + ") = 'UTC')")
            .java(call -> parsed.apply(call).getZone().equals(DateTimeZone.UTC));
    table
        .scalar(head + " zoned(3)")
        .typed(
            call ->
                TrinoTypes.zoned(
                    DEFAULT_DIGITS,
                    mayNameZone.test(call) ? namedZone(call, parse) : call.session()))
        .means(
            call -> {
              Expr value =
                  call.session().equals(TrinoTypes.UTC)
                      ? call.plain()
                      : elsewhere.apply(
                          call.binding(), call.arguments(), Modifiers.NONE, call.type());
              return mayNameZone.test(call)
                  ? new Expr.Case(
                      List.of(new Expr.Not(inUtc.call(call.arguments()))),
                      List.of(
                          call.refusal(
                              "a zone other than UTC that is read from a row is not supported; add AT TIME ZONE")),
                      value)
                  : value;
            })
        .java(instant);
  }

  private static ZoneId namedZone(Call call, BiFunction<List<?>, ZoneId, DateTime> parse) {
    List<String> texts =
        call.arguments().stream().flatMap(each -> Call.text(each).stream()).toList();
    try {
      return texts.size() < call.arguments().size()
          ? TrinoTypes.UTC
          : Zones.named(parse.apply(texts, call.session()).getZone().getID());
    } catch (IllegalArgumentException failsWhenFolded) {
      return TrinoTypes.UTC;
    }
  }

  /** Drops the check of {@link #zonedText}. */
  private static Expr instantOnly(Expr value) {
    if (value instanceof Expr.Try attempt) {
      return new Expr.Try(instantOnly(attempt.operand()));
    }
    return value instanceof Expr.Case check
            && check.conditions().get(0) instanceof Expr.Not not
            && not.operand() instanceof Expr.Call inUtc
            && inUtc.routine().name().contains("._in_utc_")
        ? check.otherwise()
        : value;
  }

  private static Interval duration(String text) {
    Matcher parts = DURATION.matcher(text);
    Double unit = parts.matches() ? UNIT_MILLIS.get(parts.group(2)) : null;
    if (unit == null) {
      throw Errors.invalidArgument("a duration is a number and one of ns, us, ms, s, m, h and d");
    }
    return new Interval(
        0, 0, Math.multiplyExact(Math.round(Double.parseDouble(parts.group(1)) * unit), 1000));
  }
}
