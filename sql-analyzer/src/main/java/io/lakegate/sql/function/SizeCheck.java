package io.lakegate.sql.function;

import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Builds a template that tells {@link HostFunction#FITS} the size of a value before DuckDB computes
 * it. A rough size, which computes no operand a second time, spares ordinary rows the exact one.
 */
final class SizeCheck {
  /** A whole batch of values up to this size is harmless. */
  private static final int SMALL = 64 << 10;

  /** What a number or a date takes as text, and about what an array spends on an element. */
  private static final int CELL = 16;

  private final List<Expr> operands;

  SizeCheck(List<Expr> operands) {
    this.operands = new ArrayList<>(operands);
  }

  Template template(String text) {
    return new Template(text, List.copyOf(operands));
  }

  /**
   * The first operand, once the result is known to fit. The check has to stand in an argument: a
   * call of constants in a branch is folded even if the branch is not taken.
   */
  String first(String roughSize, String size) {
    return "CASE WHEN CASE WHEN %s > %d THEN %s(%s) ELSE true END THEN $1 END"
        .formatted(roughSize, SMALL, HostFunction.FITS, size);
  }

  boolean mayBeLarge(int number) {
    Ingredients ingredients = new Ingredients(operands.get(number - 1));
    return !ingredients.columns.isEmpty() || ingredients.factor * (ingredients.fixed + 1.0) > SMALL;
  }

  /** SQL for the bytes of an operand, counted from 1. It is never null. */
  String exact(int number) {
    Expr operand = operands.get(number - 1);
    return operand instanceof Expr.Literal literal
        ? Long.toString(bytes(literal))
        : "coalesce(" + bytes("$" + number, operand.type()) + ", 0)";
  }

  /** As {@link #exact}, judged from the columns that the operand is made of. */
  String rough(int number) {
    Ingredients ingredients = new Ingredients(operands.get(number - 1));
    if (ingredients.factor > SMALL) {
      return exact(number);
    }
    StringJoiner sum = new StringJoiner(" + ", "(", ")");
    if (ingredients.fixed > 0 || ingredients.columns.isEmpty()) {
      sum.add(Long.toString(ingredients.fixed));
    }
    for (Expr column : ingredients.columns) {
      operands.add(column);
      sum.add(exact(operands.size()));
    }
    return ingredients.factor == 1
        ? sum.toString()
        : "(" + sum + " * " + (long) ingredients.factor + "e0)";
  }

  private static String bytes(String value, DataType type) {
    if (type.is(TypeKind.ARRAY)) {
      DataType element = type.element();
      return varies(element) && element.fields().isEmpty()
          ? "list_sum(list_transform(%s, lambda _e: %d + coalesce(%s, 0)))"
              .formatted(value, CELL, bytes("_e", element))
          : CELL + " * len(" + value + ")";
    }
    return varies(type) && type.fields().isEmpty()
        ? (type.is(TypeKind.BYTEA) ? "octet_length(" : "strlen(") + value + ")"
        : Integer.toString(CELL);
  }

  static long bytes(Expr.Literal literal) {
    if (literal.value() instanceof List<?> elements) {
      DataType type = literal.type().element();
      return elements.stream()
          .mapToLong(value -> CELL + bytes(new Expr.Literal(type, value)))
          .sum();
    }
    return literal.value() instanceof String text
        ? text.length()
        : literal.value() instanceof ByteBuffer buffer ? buffer.remaining() : 0;
  }

  private static boolean varies(DataType type) {
    TypeKind kind = type.kind();
    return kind.isString() || kind.isJson() || kind == TypeKind.BYTEA || !type.fields().isEmpty();
  }

  /** An operand is at most about {@code factor} times the fixed bytes and those of the columns. */
  private static final class Ingredients {
    final List<Expr> columns = new ArrayList<>();
    long fixed;
    double factor = 1;

    Ingredients(Expr operand) {
      add(operand);
    }

    private void add(Expr value) {
      if (!varies(value.type())) {
        fixed += CELL;
      } else if (value instanceof Expr.Literal literal) {
        fixed += bytes(literal);
      } else if (value.type().is(TypeKind.STRUCT) || value.type().is(TypeKind.MAP)) {
        factor = Double.POSITIVE_INFINITY;
      } else if (value instanceof Expr.ColumnRef
          || value instanceof Expr.Variable
          || value instanceof Expr.GroupKey) {
        columns.add(value);
      } else if (value instanceof Expr.Call
          || value instanceof Expr.Cast
          || value instanceof Expr.Case) {
        factor *= value instanceof Expr.Call call ? expansion(call) : 1;
        value.children().forEach(this::add);
      } else {
        factor = Double.POSITIVE_INFINITY;
      }
    }

    /** How many times larger than its arguments the result can be. */
    private static double expansion(Expr.Call call) {
      return switch (call.routine().name()) {
        case "_hex", "_base64" -> 2;
        case "repeat", "_lpad", "_rpad", "_join" -> magnitude(call.children().get(1));
        case "_replace", "_replace_matches", "_regexp_replace", "array_replace" ->
            magnitude(call.children().get(2));
        case "_series" -> Double.POSITIVE_INFINITY;
        default -> 1;
      };
    }

    private static double magnitude(Expr argument) {
      return argument instanceof Expr.Literal literal
          ? Math.max(1, literal.value() instanceof Long count ? count : bytes(literal))
          : Double.POSITIVE_INFINITY;
    }
  }
}
