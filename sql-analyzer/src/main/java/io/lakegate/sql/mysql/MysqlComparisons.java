package io.lakegate.sql.mysql;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.TypeRules;
import io.lakegate.sql.mysql.function.MysqlArithmetic;
import io.lakegate.sql.mysql.function.MysqlCollations;
import io.lakegate.sql.mysql.function.MysqlDecimals;
import io.lakegate.sql.mysql.value.MysqlTimes;
import io.lakegate.sql.mysql.value.MysqlValues;
import io.lakegate.sql.tree.Expr;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Decides what MySQL compares values of different types as. Where it can, it converts the constant
 * and leaves the column alone, so that files can still be skipped.
 */
record MysqlComparisons(Binding binding) {
  static boolean isDuration(TypeKind kind) {
    return kind == TypeKind.TIME || kind == TypeKind.INTERVAL;
  }

  List<Expr> comparable(List<Expr> given) {
    List<Expr> values = given.stream().map(FractionDigits::bare).toList();
    if (values.stream().anyMatch(value -> value.type().kind().isJson())) {
      return each(
          values,
          value -> binding.calls.call("_json_key", binding.calls.call("_json_value", value)));
    } else if (values.stream().anyMatch(MysqlCollations::isCollated)
        && values.stream().allMatch(value -> value.type().kind().isString() || !isTyped(value))) {
      return MysqlCollations.keys(values, binding.calls::call);
    } else if (values.stream().anyMatch(MysqlDecimals::isWide)) {
      return MysqlDecimals.comparable(each(values, this::number));
    }
    Set<TypeKind> kinds = EnumSet.noneOf(TypeKind.class);
    values.stream()
        .filter(MysqlComparisons::isTyped)
        .forEach(value -> kinds.add(value.type().kind()));
    if (kinds.stream().allMatch(TypeKind::isString)) {
      return each(values, value -> value.type().is(TypeKind.CHAR) ? as("text", value) : value);
    } else if (kinds.size() == 1 && !kinds.contains(TypeKind.NUMERIC)) {
      return values;
    } else if (kinds.stream().anyMatch(TypeRules::isPoint)
        && values.stream().allMatch(this::canBePoint)) {
      return each(values, this::point);
    } else if (kinds.stream().anyMatch(kind -> kind.isNumber() || kind == TypeKind.BOOLEAN)) {
      boolean flags =
          values.stream()
              .filter(MysqlComparisons::isTyped)
              .allMatch(
                  value ->
                      value.type().is(TypeKind.BOOLEAN)
                          || (value instanceof Expr.Literal literal
                              && literal.value() instanceof Long number
                              && (number == 0 || number == 1)));
      return each(
          values,
          value -> flags && kinds.contains(TypeKind.BOOLEAN) ? as("bool", value) : number(value));
    } else if (kinds.stream().anyMatch(MysqlComparisons::isDuration)) {
      return times(values);
    } else if (kinds.contains(TypeKind.BYTEA)) {
      boolean texts =
          values.stream()
              .allMatch(
                  value ->
                      !value.type().is(TypeKind.BYTEA)
                          || (value instanceof Expr.Call call && call.is("_utf8")));
      return each(values, value -> as(texts ? "text" : "bytea", value));
    } else if (kinds.contains(TypeKind.UUID)
        && values.stream().allMatch(value -> value.type().is(TypeKind.UUID) || isUuid(value))) {
      return each(values, value -> binding.casts.to(value, DataType.UUID));
    }
    return each(values, value -> as("text", value));
  }

  private static boolean isTyped(Expr value) {
    return !value.type().is(TypeKind.UNKNOWN);
  }

  private static boolean isUuid(Expr value) {
    return value instanceof Expr.Literal literal
        && literal.value() instanceof String text
        && text.matches("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  }

  private static List<Expr> each(List<Expr> values, UnaryOperator<Expr> conversion) {
    return values.stream().map(value -> isTyped(value) ? conversion.apply(value) : value).toList();
  }

  private Expr as(String family, Expr value) {
    return binding.calls.call(
        "_as_" + family,
        family.equals("number") ? new FractionDigits(binding).stated(value) : value);
  }

  /** A number stands for a date only if it is a constant with a date's digits. */
  private boolean canBePoint(Expr value) {
    TypeKind kind = value.type().kind();
    return !(kind.isNumber() || kind == TypeKind.BOOLEAN)
        || (value instanceof Expr.Literal literal
            && MysqlTimes.point(String.valueOf(literal.value()), binding.context.timeZone())
                != null);
  }

  private Expr point(Expr value) {
    if (TypeRules.isPoint(value.type().kind())) {
      return value;
    }
    if (!(value instanceof Expr.Literal literal
        && (literal.value() instanceof String || literal.value() instanceof Number))) {
      // Text that is no date compares as MySQL's zero date, which comes before all others.
      return binding.calls.sql(
          "coalesce(_as_timestamp($1), case when $1 is not null then timestamp '0001-01-01' - interval '2 years' end)",
          List.of(value),
          null);
    }
    String text = String.valueOf(literal.value());
    MysqlTimes.Point point = MysqlTimes.point(text, binding.context.timeZone());
    if (point == null) {
      throw new GatewayException(
          ErrorCode.INCORRECT_VALUE, "Incorrect DATETIME value: '" + text + "'");
    }
    return point.hasClock()
        ? new Expr.Literal(DataType.TIMESTAMP, point.time())
        : new Expr.Literal(DataType.DATE, point.time().toLocalDate());
  }

  /** A constant string that starts with a plain decimal stays exact. */
  private Expr number(Expr value) {
    if (value.type().kind().isNumber()) {
      return MysqlArithmetic.carried(value);
    }
    Expr number = as("number", value);
    if (number instanceof Expr.Literal
        && value instanceof Expr.Literal literal
        && literal.value() instanceof String text) {
      String digits = MysqlValues.leadingNumber(text);
      if (digits.matches("[-+]?\\d{1,18}")) {
        return Expr.Literal.of(Long.parseLong(digits));
      } else if (digits.matches("[-+]?\\d{0,20}(\\.\\d{0,15})?")) {
        return Expr.Literal.of(new BigDecimal(digits));
      }
    }
    return number;
  }

  private List<Expr> times(List<Expr> values) {
    List<Expr> clocks =
        each(values, value -> value instanceof Expr.Literal ? as("time", value) : value);
    return clocks.stream()
            .allMatch(
                value ->
                    value.type().is(TypeKind.TIME)
                        && (value instanceof Expr.Literal || values.contains(value)))
        ? clocks
        : each(values, value -> as("micros", value));
  }
}
