package io.lakegate.sql.bind;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.TypeName;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.IntervalParser;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Spark's or Trino's casts, and their rules for dates and times. */
final class ForeignCasts {
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern TIMESTAMP =
      Pattern.compile(DATE + "( ([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,3})?)?)?");
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,38}(\\.\\d{1,38})?");

  /** Spark writes a smaller decimal with an exponent. */
  private static final int MAX_PLAIN_SCALE = 6;

  private final Binding binding;
  private final boolean spark;
  private boolean readsClock;
  private boolean readsInUtc;

  ForeignCasts(Binding binding, boolean spark) {
    this.binding = binding;
    this.spark = spark;
  }

  /** Neither takes text as PostgreSQL does, so that is cast only if it is a plain constant. */
  Expr written(Expr value, TypeName name, int position) {
    TypeKind from = value.type().kind();
    String text = value instanceof Expr.Literal each && each.value() instanceof String s ? s : "";
    // Trino's constant DECIMAL '1.5' starts with its type, which the cast of a string does not.
    if (name.name().equals("decimal")
        && name.position() == position
        && NUMBER.matcher(text).matches()) {
      return ForeignNumbers.decimal(new BigDecimal(text));
    }
    DataType type = type(name).orElseThrow(() -> Errors.unsupported("the type " + name.name()));
    TypeKind to = type.kind();
    if (value.isNullConstant()) {
      return new Expr.Literal(to.isString() ? DataType.TEXT : type, null);
    } else if (to.isString()
        && isPlainAsText(value.type())
        && (from.isString() || type.precision() == 0)) {
      return binding.casts.to(binding.casts.to(value, type), DataType.TEXT);
    } else if (to.isInteger() && spark && (from == TypeKind.NUMERIC || from == TypeKind.DOUBLE)) {
      return binding.casts.to(binding.calls.call("trunc", value), type);
    } else if (TypeRules.isPoint(from) && TypeRules.isPoint(to)) {
      Expr point = binding.casts.to(inItsZone(value), type);
      int digits = name.modifiers().isEmpty() ? 3 : name.modifiers().get(0);
      return spark || to == TypeKind.DATE || from == TypeKind.DATE || digits >= 6
          ? point
          : binding.calls.call("_round_time", point, Expr.Literal.of(digits));
    } else if (from == to
        || (from.isNumber() && !from.isFloat() && to.isNumber())
        || (from == TypeKind.REAL && to == TypeKind.DOUBLE)
        || (from == TypeKind.BOOLEAN && to == TypeKind.INTEGER)
        || (isPoint(text, to) && name.modifiers().isEmpty())) {
      return binding.casts.to(value, type);
    }
    throw ForeignRules.refusal("a cast to " + name.name(), List.of(value));
  }

  private Optional<DataType> type(TypeName name) {
    List<Integer> sizes = name.modifiers();
    return Optional.ofNullable(
            switch (name.name()) {
              case "boolean" -> DataType.BOOLEAN;
              case "int", "integer" -> DataType.INTEGER;
              case "bigint", "long" -> DataType.BIGINT;
              case "double", "float8" -> DataType.DOUBLE;
              case "decimal", "numeric" ->
                  DataType.numeric(
                      sizes.isEmpty() ? (spark ? 10 : DataType.MAX_PRECISION) : sizes.get(0),
                      sizes.size() > 1 ? sizes.get(1) : 0);
              case "string" -> DataType.TEXT;
              case "varchar" ->
                  spark || sizes.isEmpty() ? DataType.TEXT : DataType.varchar(sizes.get(0));
              case "date" -> DataType.DATE;
              case "timestamp" -> spark ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP;
              case "timestamp_ntz" -> DataType.TIMESTAMP;
              default -> null;
            })
        .filter(type -> name.dimensions() == 0 && !sizes.equals(List.of(0)));
  }

  private static boolean isPlainAsText(DataType type) {
    return switch (type.kind()) {
      case TEXT, VARCHAR, INTEGER, BIGINT, BOOLEAN, DATE, UUID -> true;
      case NUMERIC -> type.scale() <= MAX_PLAIN_SCALE;
      default -> false;
    };
  }

  private static boolean isPoint(String text, TypeKind kind) {
    return TypeRules.isPoint(kind)
        && (kind == TypeKind.DATE ? DATE : TIMESTAMP).matcher(text).matches();
  }

  /** Spark reads a quoted constant as the date or the timestamp that it is compared with. */
  List<Expr> besidePoints(List<Expr> values) {
    Optional<DataType> point =
        values.stream().map(Expr::type).filter(type -> TypeRules.isPoint(type.kind())).findFirst();
    return point.isEmpty() || !spark
        ? values
        : values.stream()
            .map(
                value ->
                    value instanceof Expr.Literal constant
                            && constant.value() instanceof String text
                            && isPoint(text, point.get().kind())
                        ? binding.casts.to(value, point.get())
                        : value)
            .toList();
  }

  Expr now() {
    readsClock = true;
    requireOneZone();
    return binding.calls.call("now");
  }

  /** In Trino an instant has a zone of its own: UTC from a table, the session's from the clock. */
  Expr inItsZone(Expr point) {
    if (spark || !point.type().is(TypeKind.TIMESTAMPTZ)) {
      return point;
    }
    readsInUtc = true;
    requireOneZone();
    return binding.calls.call("timezone", Expr.Literal.of("UTC"), point);
  }

  private void requireOneZone() {
    if (readsClock && readsInUtc) {
      throw Errors.unsupported("the current time beside a part of a timestamp with time zone");
    }
  }

  /** A date or a timestamp, plus or minus a whole number of one unit. */
  Expr shifted(Expr point, String sign, Syntax.QualifiedInterval interval) {
    String unit = interval.from();
    boolean months = unit.equals("year") || unit.equals("month");
    boolean days = unit.equals("day");
    TypeKind kind = point.type().kind();
    if (!(sign.equals("+") || sign.equals("-"))
        || !TypeRules.isPoint(kind)
        || !unit.equals(interval.to())
        || !interval.text().matches("-?\\d{1,6}")
        || (kind == TypeKind.DATE && !months && !days)) {
      throw ForeignRules.refusal("this interval", List.of(point));
    }
    long count = Long.parseLong(interval.text());
    if (kind == TypeKind.TIMESTAMPTZ) {
      // Trino's day is always 24 hours. Spark moves by the calendar for every whole day.
      long perDay = unit.equals("hour") ? 24 : unit.equals("minute") ? 1_440 : 86_400;
      if (spark ? !months && !days && Math.abs(count) >= perDay : months) {
        throw ForeignRules.refusal("this interval", List.of(point));
      } else if (!spark && days) {
        count *= 24;
        unit = "hour";
      }
    }
    Expr span =
        new Expr.Literal(DataType.INTERVAL, IntervalParser.parse(Long.toString(count), unit, unit));
    return binding.casts.to(binding.calls.call(sign, point, span), point.type());
  }
}
