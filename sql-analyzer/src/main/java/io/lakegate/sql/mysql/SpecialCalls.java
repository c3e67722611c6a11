package io.lakegate.sql.mysql;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.CallBinder;
import io.lakegate.sql.bind.ExpressionBinder;
import io.lakegate.sql.mysql.function.MysqlCollations;
import io.lakegate.sql.mysql.function.MysqlDecimals;
import io.lakegate.sql.mysql.function.MysqlTexts;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Routine;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;

/** The calls whose meaning depends on more than the function table sees of their arguments. */
record SpecialCalls(Binding binding, Caller plain) {
  /** These count bytes, and give bytes, if an argument is a binary string. */
  private static final Set<String> BYTEWISE =
      Set.of(
          "concat",
          "concat_ws",
          "elt",
          "find_in_set",
          "insert",
          "instr",
          "left",
          "like",
          "locate",
          "lpad",
          "ltrim",
          "mid",
          "repeat",
          "replace",
          "reverse",
          "right",
          "rpad",
          "rtrim",
          "strcmp",
          "substr",
          "substring",
          "substring_index",
          "trim",
          "trim leading",
          "trim trailing");

  /** These take apart a date whose month or day is zero, which no engine has. */
  private static final Set<String> OF_PARTS =
      Set.of(
          "year",
          "quarter",
          "month",
          "monthname",
          "day",
          "dayofmonth",
          "last_day",
          "date_format",
          "extract");

  interface Caller {
    Expr call(String name, List<Expr> arguments, Modifiers modifiers);
  }

  Expr call(String name, List<Expr> arguments, Modifiers modifiers) {
    Optional<Expr> exact = MysqlDecimals.folded(name, arguments);
    if (exact.isPresent()) {
      return exact.get();
    } else if (arguments.stream().anyMatch(MysqlCollations::isCollated)) {
      return MysqlCollations.call(
          name, arguments, binding.calls::call, values -> plain.call(name, values, modifiers));
    } else if (name.equals("group_concat distinct") && isOrderedByItself(arguments, modifiers)) {
      return plain.call(
          "group_concat",
          arguments,
          new Modifiers(true, modifiers.order(), null, modifiers.window()));
    } else if (name.equals("unix_timestamp") && arguments.size() == 1) {
      FractionDigits digits = new FractionDigits(binding);
      Expr point =
          arguments.get(0).type().is(TypeKind.TIMESTAMPTZ)
              ? arguments.get(0)
              : binding.calls.call("_as_timestamp", arguments);
      return plain.call(
          name, List.of(digits.stated(point, digits.ofCall(name, arguments))), modifiers);
    } else if (arguments.stream().anyMatch(value -> value.type().is(TypeKind.BYTEA))
        && !isTextMatch(name, arguments)) {
      if (BYTEWISE.contains(name)) {
        return bytewise(name.equals("insert") ? "insert bytes" : name, arguments, modifiers);
      } else if (name.matches("upper|ucase|lower|lcase") && arguments.size() == 1) {
        return arguments.get(0);
      }
    } else if (OF_PARTS.contains(name)) {
      int date = name.equals("extract") ? 1 : 0;
      return plain.call(
          name,
          IntStream.range(0, arguments.size())
              .mapToObj(
                  i ->
                      i == date && arguments.get(i).type().kind().isString()
                          ? binding.calls.call("_no_zero_part", arguments.get(i))
                          : arguments.get(i))
              .toList(),
          modifiers);
    }
    return plain.call(name, arguments, modifiers);
  }

  /** Only so can an engine find the distinct values itself. */
  private static boolean isOrderedByItself(List<Expr> arguments, Modifiers modifiers) {
    return arguments.size() == 2
        && !arguments.get(0).type().kind().isJson()
        && !MysqlTypes.hasClock(arguments.get(0).type())
        && modifiers.order().stream().allMatch(key -> key.value().equals(arguments.get(0)));
  }

  /** {@code name LIKE BINARY 'a%'} matches the same texts by bytes as by characters. */
  private static boolean isTextMatch(String name, List<Expr> arguments) {
    return name.equals("like")
        && arguments.stream()
            .allMatch(
                value -> !value.type().is(TypeKind.BYTEA) || MysqlTexts.decoded(value).isPresent())
        && (arguments.get(1).type().is(TypeKind.BYTEA)
                ? MysqlTexts.decoded(arguments.get(1)).orElseThrow()
                : arguments.get(1))
            instanceof Expr.Literal pattern
        && !String.valueOf(pattern.value()).contains("_");
  }

  /** Runs the function on texts that have one character for each byte. */
  private Expr bytewise(String name, List<Expr> arguments, Modifiers modifiers) {
    Expr result =
        plain.call(
            name,
            arguments.stream()
                .map(
                    value ->
                        value.type().is(TypeKind.BYTEA) || value.type().kind().isString()
                            ? binding.calls.call(
                                "_latin1_text", binding.calls.call("_as_bytea", value))
                            : value)
                .toList(),
            modifiers);
    return result.type().kind().isString() ? binding.calls.call("_latin1_bytes", result) : result;
  }

  /** A constant seed starts a sequence, of which each row takes the next number. */
  static Expr seededRandom(ExpressionBinder expressions, SqlNode written, Binding binding) {
    Expr seed = binding.calls.call("_as_int8", expressions.bind(written));
    if (seed.anyMatch(Expr.ColumnRef.class::isInstance)) {
      return binding.calls.call("_seeded", seed, Expr.Literal.of(1));
    }
    Syntax.Call place =
        new Syntax.Call(
            List.of("row_number"),
            List.of(),
            false,
            false,
            List.of(),
            false,
            null,
            new Syntax.Window(null, List.of(), List.of(), null));
    try {
      return binding.calls.call(
          "_seeded", seed, new CallBinder(expressions).aggregate(place, Routine.Kind.WINDOW));
    } catch (GatewayException misplaced) {
      throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "RAND with a constant seed is supported only in the select list and ORDER BY",
              misplaced)
          .withHint("Select it in a subquery, or seed it with a column.");
    }
  }
}
