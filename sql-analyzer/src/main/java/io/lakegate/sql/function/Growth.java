package io.lakegate.sql.function;

import static java.util.stream.Collectors.joining;

import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * DuckDB's SQL for the functions whose result can be larger than each of their arguments. DuckDB
 * computes them for 2,048 rows at once, outside its memory limit and deaf to cancellation, so each
 * has a {@link SizeCheck}.
 */
public final class Growth {
  /** Adding a constant of up to so many bytes needs no check. */
  private static final int HARMLESS = 1000;

  private Growth() {}

  /** A chain of {@code ||} gets one check. */
  static Template concat(List<Expr> operands) {
    List<Expr> pieces = new ArrayList<>();
    String text = chain(operands, pieces);
    SizeCheck check = new SizeCheck(pieces);
    return check.template(text.replace("($1 ", "(" + firstOfSum(check, pieces) + " "));
  }

  private static String chain(List<Expr> operands, List<Expr> pieces) {
    List<String> sides = new ArrayList<>();
    for (Expr operand : operands) {
      if (operand instanceof Expr.Call call && call.is("||")) {
        sides.add(chain(call.children(), pieces));
      } else {
        pieces.add(operand);
        sides.add("$" + pieces.size());
      }
    }
    return "(" + String.join(" || ", sides) + ")";
  }

  static Template concatWithSeparator(List<Expr> operands) {
    SizeCheck check = new SizeCheck(operands);
    return check.template(
        IntStream.rangeClosed(2, operands.size())
            .mapToObj(number -> ", $" + number)
            .collect(joining("", "concat_ws(" + firstOfSum(check, operands), ")")));
  }

  public static Template concatArrays(List<Expr> operands) {
    SizeCheck check = new SizeCheck(operands);
    return check.template(
        "CASE WHEN $1 IS NOT NULL OR $2 IS NOT NULL THEN list_concat(%s, $2) END"
            .formatted(firstOfSum(check, operands)));
  }

  /** A subquery is not measured, since it would run again. */
  private static String firstOfSum(SizeCheck check, List<Expr> pieces) {
    List<Integer> measured =
        IntStream.rangeClosed(1, pieces.size())
            .filter(number -> !isHarmless(pieces.get(number - 1)))
            .filter(number -> !pieces.get(number - 1).anyMatch(Expr.Subquery.class::isInstance))
            .boxed()
            .toList();
    return measured.size() < 2 || measured.stream().noneMatch(check::mayBeLarge)
        ? "$1"
        : check.first(sum(measured, check::rough), sum(measured, check::exact));
  }

  /** In a balanced tree, which stays shallow however many there are. */
  private static String sum(List<Integer> numbers, IntFunction<String> size) {
    int middle = numbers.size() / 2;
    return middle == 0
        ? size.apply(numbers.get(0))
        : "(%s + %s)"
            .formatted(
                sum(numbers.subList(0, middle), size),
                sum(numbers.subList(middle, numbers.size()), size));
  }

  private static boolean isHarmless(Expr operand) {
    return operand instanceof Expr.Literal literal && SizeCheck.bytes(literal) <= HARMLESS;
  }

  static Template repeat(List<Expr> operands) {
    SizeCheck check = new SizeCheck(operands);
    String times = " * CAST($2 AS DOUBLE)";
    return check.template(
        "repeat(" + check.first(check.rough(1) + times, check.exact(1) + times) + ", $2)");
  }

  static Template pad(String function, List<Expr> operands) {
    SizeCheck check = new SizeCheck(operands);
    boolean harmless =
        operands.get(1) instanceof Expr.Literal width
            && width.value() instanceof Long characters
            && characters <= HARMLESS;
    // The text's size makes a constant width count for each row.
    String first = harmless ? "$1" : check.first("$2", check.exact(1) + " + $2");
    return check.template(function + "(" + first + ", $2, $3)");
  }

  /** For a function that at most doubles its one argument, which stands for the {@code %s}. */
  static Template encode(String call, List<Expr> operands) {
    SizeCheck check = new SizeCheck(operands);
    return check.template(call.formatted(check.first(check.rough(1), "2 * " + check.exact(1))));
  }

  static Template replace(List<Expr> operands) {
    SizeCheck check = new SizeCheck(operands);
    if (operands.get(2) instanceof Expr.Literal fresh
        && SizeCheck.bytes(fresh)
            <= (operands.get(1) instanceof Expr.Literal old ? SizeCheck.bytes(old) : 1)) {
      return check.template("replace($1, $2, $3)");
    }
    String size =
        "strlen($1) + (strlen($1) - strlen(replace($1, $2, ''))) / greatest(strlen($2), 1) * (strlen($3) - strlen($2))";
    return check.template("replace(" + check.first(product(check, 3), size) + ", $2, $3)");
  }

  /** Each reference to a group can copy the whole text. */
  public static Template replaceMatches(List<Expr> operands, boolean every) {
    SizeCheck check = new SizeCheck(operands);
    boolean harmless =
        isHarmless(operands.get(2))
            && operands.get(2) instanceof Expr.Literal literal
            && literal.value() instanceof String fresh
            && (every ? fresh.isEmpty() : fresh.indexOf('\\') == fresh.lastIndexOf('\\'));
    String matches =
        every
            ? "(strlen(regexp_replace($1, $2, 'x', 'g')) - strlen(regexp_replace($1, $2, '', 'g')))"
            : "1";
    String size =
        "CAST(strlen($1) AS DOUBLE) * greatest(strlen($3) - strlen(replace($3, '\\', '')), 1) + strlen($3) * "
            + matches;
    return check.template(
        "regexp_replace(%s, $2, $3%s)"
            .formatted(
                harmless ? "$1" : check.first(product(check, 3), size), every ? ", 'g'" : ""));
  }

  static Template replaceElements(List<Expr> operands) {
    SizeCheck check = new SizeCheck(operands);
    String size = "len(list_filter($1, lambda e: e IS NOT DISTINCT FROM $2)) * " + check.exact(3);
    return check.template(
        "list_transform(%s, lambda e: IF(e IS DISTINCT FROM $2, e, $3))"
            .formatted(isHarmless(operands.get(2)) ? "$1" : check.first(product(check, 3), size)));
  }

  static Template join(List<Expr> operands) {
    SizeCheck check = new SizeCheck(operands);
    String size = check.exact(1) + " + len($1) * " + check.exact(2);
    return check.template(joined(check.first(product(check, 2), size), operands.get(1)));
  }

  /** Joins a list's texts by {@code $2}. DuckDB's own function wants a constant delimiter. */
  public static String joined(String list, Expr delimiter) {
    return delimiter instanceof Expr.Literal
        ? "array_to_string(" + list + ", $2)"
        : "substr(array_to_string(list_transform("
            + list
            + ", lambda e: $2 || e), ''), length($2) + 1)";
  }

  /** As if the other operand stood beside every byte of the first. */
  private static String product(SizeCheck check, int other) {
    return "(%s + 1e0) * (%s + 1e0)".formatted(check.rough(1), check.rough(other));
  }

  static Template numbers(List<Expr> operands) {
    return series("CAST($2 AS DOUBLE) - $1", "$3", operands);
  }

  static Template times(List<Expr> operands) {
    return series("epoch($2) - epoch($1)", "epoch($3)", operands);
  }

  private static Template series(String span, String step, List<Expr> operands) {
    SizeCheck check = new SizeCheck(operands);
    String size = "%d * (%s) / nullif(%s, 0)".formatted(Long.BYTES, span, step);
    return check.template("CAST(generate_series(" + check.first(size, size) + ", $2, $3) AS $T)");
  }
}
