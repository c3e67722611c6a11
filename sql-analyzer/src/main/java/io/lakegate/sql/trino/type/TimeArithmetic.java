package io.lakegate.sql.trino.type;

import static io.lakegate.sql.trino.type.Operations.labelled;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.TypeRules;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Trino's operators on dates, times and intervals. */
public record TimeArithmetic(Binding binding) {
  private static final int MILLISECOND_DIGITS = 3;
  private static final Expr MILLISECOND = Expr.Literal.of(1000);

  /** Empty if Trino has no such operator. */
  Optional<Expr> apply(String symbol, Expr left, Expr right) {
    DataType first = left.type();
    DataType second = right.type();
    boolean sum = symbol.equals("+") || symbol.equals("-");
    Expr result = null;
    if (first.is(TypeKind.INTERVAL) && !second.is(TypeKind.INTERVAL)) {
      if (second.kind().isNumber() && (symbol.equals("*") || symbol.equals("/"))) {
        result = scaled(left, symbol, right);
      } else if (symbol.equals("+")) {
        return apply(symbol, right, left);
      }
    } else if (second.is(TypeKind.INTERVAL)) {
      if (first.kind().isNumber() && symbol.equals("*")) {
        result = scaled(right, symbol, left);
      } else if (sum && first.equals(second)) {
        result = interval(sql("$1 " + symbol + " $2", amount(left), amount(right)), first);
      } else if (sum
          && (TypeRules.isPoint(first.kind()) || (first.is(TypeKind.TIME) && !isMonths(second)))) {
        Expr amount = symbol.equals("-") ? sql("-$1", amount(right)) : amount(right);
        result = isMonths(second) ? plusMonths(left, amount) : plusMicros(left, amount);
      }
    } else if (symbol.equals("-") && (TypeRules.isPoint(first.kind()) || first.is(TypeKind.TIME))) {
      TrinoCasts casts = new TrinoCasts(binding);
      return casts
          .common(List.of(first, second))
          .map(type -> difference(casts.coerced(left, type), casts.coerced(right, type)));
    }
    return Optional.ofNullable(result);
  }

  private Expr sql(String expression, Expr... operands) {
    return new Operations(binding).sql(expression, operands);
  }

  private static boolean isMonths(DataType interval) {
    return interval.equals(TrinoTypes.YEAR_MONTH);
  }

  /** An interval's months, or its microseconds. */
  public Expr amount(Expr interval) {
    if (interval.type().detail().isEmpty()) {
      throw Errors.unsupported("an interval of months, days and time at once is not supported");
    }
    boolean months = isMonths(interval.type());
    return Operations.carried(interval) instanceof Expr.Call built && built.is("_interval")
        ? built.children().get(months ? 0 : 2)
        : sql(months ? "_months($1)" : "_micros($1)", interval);
  }

  public Expr interval(Expr amount, DataType type) {
    return labelled(
        sql(isMonths(type) ? "_interval($1::int4, 0, 0)" : "_interval(0, 0, $1)", amount), type);
  }

  Expr negated(Expr interval) {
    return interval(sql("-$1", amount(interval)), interval.type());
  }

  /** A fraction of a month, or of a millisecond, is dropped. */
  private Expr scaled(Expr interval, String symbol, Expr factor) {
    Operations operations = new Operations(binding);
    DataType type = interval.type();
    if (symbol.equals("*") && factor.type().kind().isInteger()) {
      return interval(sql("$1::int8 * $2", amount(interval), factor), type);
    }
    Expr units =
        isMonths(type)
            ? sql("$1::float8", amount(interval))
            : sql("($1 / 1000)::float8", amount(interval));
    Expr checked =
        operations.with(
            new TrinoCasts(binding).coerced(factor, DataType.DOUBLE),
            by ->
                Operations.choice(
                    sql(symbol.equals("/") ? "$1 = 0 or $1 = 'NaN'" : "$1 = 'NaN'", by),
                    operations.failure(
                        DataType.DOUBLE,
                        ErrorCode.INVALID_PARAMETER_VALUE,
                        Expr.Literal.of("Cannot scale an interval by this number")),
                    by));
    Expr whole =
        sql(
            "trunc($1)::int8",
            operations.of(
                "float " + symbol, DataType.DOUBLE, units, Operations.unlessNull(units, checked)));
    return interval(isMonths(type) ? whole : sql("$1 * 1000", whole), type);
  }

  private Expr plusMonths(Expr point, Expr months) {
    DataType type = point.type();
    if (!type.is(TypeKind.TIMESTAMPTZ)) {
      return labelled(
          binding.casts.to(sql("_add_months($1::timestamp, $2)", point, months), type.carrier()),
          type);
    }
    Zones zones = new Zones(binding);
    ZoneId zone = TrinoTypes.requireZone(type);
    return zone.getRules().isFixedOffset()
        ? labelled(
            zones.instant(sql("_add_months($1, $2)", zones.local(point), months), zone), type)
        : new Operations(binding)
            .of("add zoned months", type, point, months, Expr.Literal.of(zone.getId()));
  }

  private Expr plusMicros(Expr point, Expr micros) {
    DataType type = point.type();
    int digits = Math.max(MILLISECOND_DIGITS, TrinoTypes.digits(type));
    return switch (type.kind()) {
      case DATE ->
          sql(
              "case when $2 % 86400000000 <> 0 and $1 is not null then _fail('22023', 'Cannot add hour, minutes or seconds to a date') else $1 + ($2 / 86400000000)::int4 end",
              point, micros);
      case TIME ->
          labelled(
              // Trino counts the interval in picoseconds, which silently wrap after 106 days.
              sql(
                  "case when abs($2) > 9000000000000 and $1 is not null then _fail('0A000', 'shifting a time by more than 104 days is not supported') else _timestamp(_micros($1) + $2)::time end",
                  point,
                  micros),
              TrinoTypes.time(digits));
      case TIMESTAMP ->
          labelled(sql("_add_micros($1, $2)", point, micros), TrinoTypes.timestamp(digits));
      default ->
          labelled(
              sql("_add_micros($1, $2)", point, micros),
              TrinoTypes.zoned(digits, TrinoTypes.zone(type).orElse(null)));
    };
  }

  private Expr difference(Expr left, Expr right) {
    Operations operations = new Operations(binding);
    DataType type = left.type();
    String micros =
        type.is(TypeKind.TIMESTAMPTZ)
            ? "_micros(_utc($1))"
            : type.is(TypeKind.DATE) ? "_micros($1::timestamp)" : "_micros($1)";
    Expr end = sql(micros, left);
    Expr start = sql(micros, right);
    Expr span = sql("$1 - $2", end, start);
    if (TrinoTypes.digits(type) > MILLISECOND_DIGITS) {
      span =
          type.is(TypeKind.TIMESTAMPTZ)
              ? binding.calls.sharing(
                  List.of(end, start), ends -> zonedSpan(ends.get(0), ends.get(1)))
              : operations.of("round to multiple", DataType.BIGINT, span, MILLISECOND);
    }
    return interval(span, TrinoTypes.DAY_SECOND);
  }

  /** Trino rounds the difference of what lies beyond the milliseconds, and away from zero. */
  private Expr zonedSpan(Expr end, Expr start) {
    Operations operations = new Operations(binding);
    Expr whole =
        sql(
            "$1 - $2",
            operations.of("floor to multiple", DataType.BIGINT, end, MILLISECOND),
            operations.of("floor to multiple", DataType.BIGINT, start, MILLISECOND));
    return sql("$1 + ($2 - $3 - $1) / 500 * 1000", whole, end, start);
  }
}
