package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Engines carry {@code jsonb} as text, in which 100 comes before 9, and 9 differs from 9.0. This
 * gives the values to sort and to match by, also for arrays and rows that hold {@code jsonb}.
 */
record JsonKeys(Binding binding) {
  static boolean isIn(DataType type) {
    return type.kind().isJson() || type.fields().stream().anyMatch(field -> isIn(field.type()));
  }

  Expr sortable(Expr value) {
    return key(value, "_jsonb_order", "an ordering");
  }

  Expr matchable(Expr value) {
    return key(value, "_jsonb_match", "an equality");
  }

  /** Two values of one type, in the form in which they are tested for equality. */
  List<Expr> matched(List<Expr> values) {
    boolean numberless =
        values.size() == 2
            && values.stream()
                .anyMatch(
                    value ->
                        value instanceof Expr.Literal literal
                            && literal.value() instanceof String json
                            && json.chars().noneMatch(Character::isDigit));
    return numberless ? values : values.stream().map(this::matchable).toList();
  }

  private Expr key(Expr value, String routine, String operator) {
    DataType type = value.type();
    if (!isIn(type) || type.is(TypeKind.MAP)) {
      return value;
    } else if (type.is(TypeKind.JSON)) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_FUNCTION,
              "could not identify " + operator + " operator for type json")
          .withHint("Cast it to jsonb.");
    } else if (type.is(TypeKind.JSONB)) {
      return binding.calls.call(routine, value);
    } else if (type.is(TypeKind.ARRAY)) {
      return RowValues.each(binding, value, element -> key(element, routine, operator));
    }
    RowValues rows = new RowValues(binding);
    List<Expr> keys =
        IntStream.range(0, type.fields().size())
            .mapToObj(i -> key(rows.field(value, i), routine, operator))
            .toList();
    return Conditions.onlyIf(Conditions.not(Conditions.isNull(value)), rows.of(keys));
  }
}
