package io.lakegate.sql.bind;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The functions that Spark's views may call, in the terms of PostgreSQL's. */
record SparkCalls(Binding binding, SparkNumbers numbers) {
  /**
   * One function on some types.
   *
   * @param types a pattern for the arguments' {@link #letter}s
   */
  private record Rewrite(String name, String types, String meaning) {}

  private static final String BY_CASE =
      "case when octet_length($1) = length($1) then %1$s($1) else _spark_%1$s($1) end";

  private static final List<Rewrite> REWRITES =
      List.of(
          new Rewrite("length|char_length|character_length", "t", "length($1)"),
          new Rewrite("upper|ucase", "t", BY_CASE.formatted("upper")),
          new Rewrite("lower|lcase", "t", BY_CASE.formatted("lower")),
          new Rewrite("btrim", "t", "btrim($1)"),
          new Rewrite("ltrim", "t", "ltrim($1)"),
          new Rewrite("rtrim", "t", "rtrim($1)"),
          new Rewrite("substr|substring", "tP", "substr($1, $2)"),
          new Rewrite("substr|substring", "tP[P0]", "substr($1, $2, $3)"),
          new Rewrite("left", "t[P0]", "left($1, $2)"),
          new Rewrite("right", "t[P0]", "right($1, $2)"),
          new Rewrite("replace", "t[tE][tE]", "replace($1, $2, $3)"),
          new Rewrite("starts_with|startswith", "tt", "starts_with($1, $2)"),
          new Rewrite("abs", "[ind]", "abs($1)"),
          new Rewrite("current_date", "", "current_date"),
          new Rewrite("date_add", "Di", "$1 + $2::int4"),
          new Rewrite("date_sub", "Di", "$1 - $2::int4"),
          new Rewrite("datediff", "DD", "$1 - $2"));

  private static final Set<String> AGGREGATES =
      Set.of("count", "sum", "avg", "min", "max", "bool_and", "bool_or");
  private static final Set<String> RANKS = Set.of("row_number", "rank", "dense_rank");
  private static final Set<String> NEIGHBORS = Set.of("lag", "lead", "first_value", "last_value");
  private static final Set<String> DATE_FIELDS = Set.of("year", "quarter", "month", "day");
  private static final Set<String> TIME_FIELDS = Set.of("hour", "minute");

  Expr bind(ExpressionBinder expressions, Syntax.Call call) {
    String name = String.join(".", call.name());
    if (!call.order().isEmpty()) {
      throw Errors.unsupported("ORDER BY inside " + name);
    } else if (AGGREGATES.contains(name)) {
      return new CallBinder(expressions).aggregate(call, Routine.Kind.AGGREGATE);
    } else if (RANKS.contains(name) || NEIGHBORS.contains(name)) {
      return new CallBinder(expressions).aggregate(call, Routine.Kind.WINDOW);
    } else if (call.star() || call.distinct() || call.filter() != null || call.over() != null) {
      throw Errors.unsupported("the function " + name);
    }
    return scalar(name, expressions.bindAll(call.arguments()));
  }

  Expr aggregate(String name, List<Expr> arguments, Modifiers modifiers) {
    String types = letters(arguments);
    if ((name.equals("sum") || name.equals("avg")) && arguments.size() == 1) {
      return numbers.total(name, arguments.get(0), modifiers);
    } else if (!types.matches(NEIGHBORS.contains(name) ? "[^?][P0]?" : "[^?]?")) {
      throw SparkRules.refusal(name, arguments);
    }
    Expr result = binding.postgresRules.call(name, arguments, modifiers);
    return RANKS.contains(name) ? binding.casts.to(result, DataType.INTEGER) : result;
  }

  Expr scalar(String name, List<Expr> arguments) {
    String types = letters(arguments);
    Expr special = special(name, types, arguments);
    if (special != null) {
      return special;
    }
    for (Rewrite rewrite : REWRITES) {

      if (name.matches(rewrite.name()) && types.matches(widened(rewrite.types()))) {
        Expr result = binding.calls.sql(rewrite.meaning(), arguments, null);
        return name.equals("abs") ? binding.casts.to(result, arguments.get(0).type()) : result;
      }
    }
    throw SparkRules.refusal("the function " + name, arguments);
  }

  /** Null if the call is none of those that take more than a rewrite. */
  private @Nullable Expr special(String name, String types, List<Expr> arguments) {
    String unit =
        types.matches("T[DSZ]")
            ? String.valueOf(((Expr.Literal) arguments.get(0)).value()).toLowerCase(Locale.ROOT)
            : "";
    return switch (name) {
      case "coalesce", "nvl", "ifnull" -> binding.calls.call("coalesce", alike(arguments, name));
      case "nullif" -> arguments.size() == 2 ? nullIf(arguments) : null;
      case "if" -> types.matches("b..?") ? choice(arguments) : null;
      case "greatest", "least" ->
          types.matches("[^dr?]+") ? binding.calls.call(name, alike(arguments, name)) : null;
      case "concat" ->
          types.matches(widened("[tiD]+"))
              ? arguments.stream()
                  .map(each -> binding.casts.to(each, DataType.TEXT))
                  .reduce((left, right) -> binding.calls.call("||", left, right))
                  .orElseThrow()
              : null;
      case "round" -> types.matches(widened("[ind]i?")) ? numbers.rounded(arguments) : null;
      case "floor", "ceil", "ceiling" ->
          types.matches(widened("[ind]")) ? numbers.whole(name, arguments.get(0)) : null;
      case "now", "current_timestamp" -> arguments.isEmpty() ? binding.calls.call("now") : null;
      case "date", "to_date" ->
          types.matches("[DSZ]") ? binding.casts.to(arguments.get(0), DataType.DATE) : null;
      case "extract" -> unit.isEmpty() ? null : field(unit, arguments.get(1));
      case "date_trunc" -> unit.isEmpty() ? null : truncated(unit, arguments.get(1));
      default -> types.matches("[DSZ]") ? field(name, arguments.get(0)) : null;
    };
  }

  private List<Expr> alike(List<Expr> values, String construct) {
    if (values.isEmpty()) {
      throw SparkRules.refusal(construct, values);
    }
    DataType type = binding.rules.commonType(values, construct);
    return values.stream().map(value -> binding.casts.to(value, type)).toList();
  }

  /** The result has the type of the first. */
  private Expr nullIf(List<Expr> pair) {
    return binding.casts.to(
        binding.calls.call("nullif", alike(pair, "nullif")),
        binding.casts.typed(pair.get(0)).type());
  }

  private Expr choice(List<Expr> arguments) {
    Expr otherwise =
        arguments.size() > 2 ? arguments.get(2) : new Expr.Literal(DataType.UNKNOWN, null);
    List<Expr> results = alike(List.of(arguments.get(1), otherwise), "if");
    return Conditions.choice(arguments.subList(0, 1), results.subList(0, 1), results.get(1));
  }

  private static boolean hasField(String field, Expr point) {
    return DATE_FIELDS.contains(field)
        || (TIME_FIELDS.contains(field) && !point.type().is(TypeKind.DATE));
  }

  private @Nullable Expr field(String field, Expr point) {
    return hasField(field, point)
        ? binding.casts.to(
            binding.calls.call("extract", Expr.Literal.of(field), point), DataType.INTEGER)
        : null;
  }

  /** It gives an instant. */
  private @Nullable Expr truncated(String unit, Expr point) {
    if (!hasField(unit, point) && !unit.equals("week")) {
      return null;
    }
    return binding.calls.call(
        "date_trunc", Expr.Literal.of(unit), binding.casts.to(point, DataType.TIMESTAMPTZ));
  }

  /** Lets a pattern's text and integers be constants too. */
  private static String widened(String types) {
    return types.replace("t", "[tTE]").replace("i", "[iP0]");
  }

  private static String letters(List<Expr> arguments) {
    return arguments.stream().map(SparkCalls::letter).collect(Collectors.joining());
  }

  /** Constants have letters of their own: Text, Empty text, a Positive integer, and 0. */
  private static String letter(Expr argument) {
    Object constant = argument instanceof Expr.Literal literal ? literal.value() : null;
    return switch (argument.type().kind()) {
      case TEXT, VARCHAR -> constant == null ? "t" : constant.equals("") ? "E" : "T";
      case INTEGER, BIGINT ->
          !(constant instanceof Long number) || number < 0 ? "i" : number == 0 ? "0" : "P";
      case NUMERIC -> "n";
      case DOUBLE -> "d";
      case REAL -> "r";
      case BOOLEAN -> "b";
      case DATE -> "D";
      case TIMESTAMP -> "S";
      case TIMESTAMPTZ -> "Z";
      case TIME, UUID, BYTEA, UNKNOWN -> "o";
      default -> "?";
    };
  }
}
