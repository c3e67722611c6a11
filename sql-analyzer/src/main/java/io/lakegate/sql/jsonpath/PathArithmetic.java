package io.lakegate.sql.jsonpath;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.sql.value.Json;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;

/** The operators on a path's numbers. */
final class PathArithmetic {
  private PathArithmetic() {}

  static Items signed(Items operand, boolean negative) {
    return new Items() {
      /** Asked only this, PostgreSQL passes over what is no number. */
      @Override
      public boolean existIn(Search search) {
        return search.lax
            ? operand.unwrappedIn(search).stream()
                .anyMatch(item -> Json.typeOf(item).equals("number"))
            : Items.super.existIn(search);
      }

      @Override
      public void find(Search search, Consumer<String> found) {
        for (String item : operand.unwrappedIn(search)) {
          if (!Json.typeOf(item).equals("number")) {
            throw new Mismatch(
                ErrorCode.JSON_NUMBER_NOT_FOUND,
                "operand of unary jsonpath operator is not a numeric value");
          }
          found.accept(negative ? new BigDecimal(item).negate().toPlainString() : item);
        }
      }
    };
  }

  static Items binary(Items left, String operator, Items right) {
    return (search, found) -> {
      List<String> lefts = left.unwrappedIn(search);
      List<String> rights = right.unwrappedIn(search);
      found.accept(
          computed(single(lefts, operator), operator, single(rights, operator)).toPlainString());
    };
  }

  private static BigDecimal single(List<String> items, String operator) {
    if (items.size() != 1 || !Json.typeOf(items.get(0)).equals("number")) {
      throw new Mismatch(
          ErrorCode.SINGLE_JSON_ITEM_REQUIRED,
          "an operand of jsonpath operator " + operator + " is not a single numeric value");
    }
    return new BigDecimal(items.get(0));
  }

  private static BigDecimal computed(BigDecimal left, String operator, BigDecimal right) {
    if (right.signum() == 0 && "/%".contains(operator)) {
      throw new Mismatch(ErrorCode.DIVISION_BY_ZERO, "division by zero");
    }
    return switch (operator) {
      case "+" -> left.add(right);
      case "-" -> left.subtract(right);
      case "*" -> left.multiply(right);
      case "/" -> Numerics.divide(left, right);
      default -> left.remainder(right).setScale(Math.max(left.scale(), right.scale()));
    };
  }
}
