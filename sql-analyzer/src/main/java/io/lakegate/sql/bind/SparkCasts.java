package io.lakegate.sql.bind;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.TypeName;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.IntervalParser;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Spark's casts, and its rules for dates and times. */
record SparkCasts(Binding binding) {
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern TIMESTAMP =
      Pattern.compile(DATE + "( ([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,3})?)?)?");

  /** Spark writes a smaller decimal with an exponent. */
  private static final int MAX_PLAIN_SCALE = 6;

  /** It does not take text as PostgreSQL does, so that is cast only if it is a plain constant. */
  Expr written(Expr value, TypeName name) {
    TypeKind from = value.type().kind();
    String text = value instanceof Expr.Literal each && each.value() instanceof String s ? s : "";
    DataType type = type(name).orElseThrow(() -> Errors.unsupported("the type " + name.name()));
    TypeKind to = type.kind();
    if (value.isNullConstant()) {
      return new Expr.Literal(to.isString() ? DataType.TEXT : type, null);
    } else if (to.isString() && isPlainAsText(value.type())) {
      return binding.casts.to(value, type);
    } else if (to.isInteger() && (from == TypeKind.NUMERIC || from == TypeKind.DOUBLE)) {
      return binding.casts.to(binding.calls.call("trunc", value), type);
    } else if (TypeRules.isPoint(from) && TypeRules.isPoint(to)) {
      return binding.casts.to(value, type);
    } else if (from == to
        || (from.isNumber() && !from.isFloat() && to.isNumber())
        || (from == TypeKind.REAL && to == TypeKind.DOUBLE)
        || (from == TypeKind.BOOLEAN && to == TypeKind.INTEGER)
        || (isPoint(text, to) && name.modifiers().isEmpty())) {
      return binding.casts.to(value, type);
    }
    throw SparkRules.refusal("a cast to " + name.name(), List.of(value));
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
                      sizes.isEmpty() ? 10 : sizes.get(0), sizes.size() > 1 ? sizes.get(1) : 0);
              case "string", "varchar" -> DataType.TEXT;
              case "date" -> DataType.DATE;
              case "timestamp" -> DataType.TIMESTAMPTZ;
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
    return point.isEmpty()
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
      throw SparkRules.refusal("this interval", List.of(point));
    }
    long count = Long.parseLong(interval.text());
    if (kind == TypeKind.TIMESTAMPTZ) {
      //  Spark moves by the calendar for every whole day.
      long perDay = unit.equals("hour") ? 24 : unit.equals("minute") ? 1_440 : 86_400;
      if (!months && !days && Math.abs(count) >= perDay) {
        throw SparkRules.refusal("this interval", List.of(point));
      }
    }
    Expr span =
        new Expr.Literal(DataType.INTERVAL, IntervalParser.parse(Long.toString(count), unit, unit));
    return binding.casts.to(binding.calls.call(sign, point, span), point.type());
  }
}
