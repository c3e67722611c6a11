package io.lakegate.sql.mysql.function;

import static io.lakegate.sql.tree.Routine.Kind.AGGREGATE;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.mysql.value.MysqlValues;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Routine;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** MySQL's aggregates and window functions. */
final class MysqlAggregates {
  private static final BigInteger UNCUT = BigInteger.valueOf(Integer.MAX_VALUE);
  private static final long SHORTEST_CUT = 4;

  private MysqlAggregates() {}

  static void addTo(MysqlFunctions table) {
    table.add(AGGREGATE, "count() int8").means("count(*)");
    table.add(AGGREGATE, "count(any...) int8").means(MysqlAggregates::count);
    table
        .add(AGGREGATE, "grouping(any...) int8")
        .means(call -> call.call("grouping", call.arguments()));
    table.add(AGGREGATE, "sum(any) any").means(MysqlAggregates::sum);
    table.add(AGGREGATE, "avg(any) any").means(MysqlAggregates::average);
    for (String name : List.of("min", "max")) {
      table
          .add(AGGREGATE, name + "(any) any")
          .means(
              call ->
                  call.argument(0).type().kind().isJson()
                      ? MysqlJsonValues.written(
                          call.sql(
                              "_after_key("
                                  + name
                                  + "(_json_key(_json_value($1)) || '|' || _json_value($1)::text))",
                              call.arguments()))
                      : call.call(name, call.arguments()));
    }
    table.block("_after_key(text) text").means("_substr($1, strpos($1, '|') + 1)");
    table.add(AGGREGATE, "any_value(any) any").means("min($1)");
    for (String name : List.of("stddev_pop", "stddev_samp", "var_pop", "var_samp")) {
      table.add(AGGREGATE, name + "(float8) float8").means(name + "($1)");
    }
    table.alias("stddev_pop", "std", "stddev");
    table.alias("var_pop", "variance");
    table.add(AGGREGATE, "bit_and(any) any").means("_unsigned(coalesce(bit_and(_bits($1)), -1))");
    table.add(AGGREGATE, "bit_or(any) any").means("_unsigned(coalesce(bit_or(_bits($1)), 0))");
    table.add(AGGREGATE, "bit_xor(any) any").means("_unsigned(coalesce(_bit_xor(_bits($1)), 0))");
    table
        .block(AGGREGATE, "_bit_xor(int8) int8")
        .duckdb("bit_xor($1)$@")
        .trino("bitwise_xor_agg($1)$@");
    // The last argument is the separator.
    table
        .add(AGGREGATE, "group_concat(any, any...) text")
        .means(call -> cut(call, concatenation(call)));
    table
        .add(AGGREGATE, "group_concat distinct(any, any...) text")
        .means(
            call -> {
              // The lengths tell ('a', 'bc') from ('ab', 'c').
              List<Expr> texts = texts(call);
              Stream<Expr> lengths =
                  texts.stream().map(text -> call.sql("length($1)::text || ','", text));
              Expr member =
                  call.call(
                      "_mysql_concat",
                      Stream.of(lengths, Stream.<Expr>of(Expr.Literal.of("|")), texts.stream())
                          .flatMap(parts -> parts)
                          .toList());
              return cut(
                  call,
                  call.sql(
                      "_first_of_each(array_agg($1), $2)", member, call.argument(texts.size())));
            });
    table
        .block("_first_of_each(text[], text) text")
        .java(
            call -> {
              List<String> texts =
                  call.list(0).stream()
                      .filter(Objects::nonNull)
                      .distinct()
                      .map(String.class::cast)
                      .map(text -> text.substring(text.indexOf('|') + 1))
                      .toList();
              return texts.isEmpty() ? null : String.join(call.text(1), texts);
            });
    table
        .block("_within_bytes(text, int8) text")
        .trino(MysqlConversions.notOnTrino("cut GROUP_CONCAT short"))
        .java(
            call -> {
              CharBuffer text = CharBuffer.wrap(call.text(0));
              StandardCharsets.UTF_8
                  .newEncoder()
                  .encode(
                      text,
                      ByteBuffer.allocate((int) Math.min(call.integer(1), 3L * text.length())),
                      true);
              return text.flip().toString();
            });
    windows(table);
  }

  /**
   * To the session's {@code group_concat_max_len}, which is an error in a statement that writes.
   */
  private static Expr cut(Invocation call, Expr text) {
    BigInteger most =
        call.context().settings().apply("group_concat_max_len").map(BigInteger::new).orElse(UNCUT);
    return most.compareTo(UNCUT) >= 0
        ? text
        : call.sql(
            "case when octet_length($1) > $2 then "
                + (call.writes()
                    ? "_fail('22001', 'a row was cut by GROUP_CONCAT()')"
                    : "_within_bytes($1, $2)")
                + " else $1 end",
            text,
            Expr.Literal.of(Math.max(SHORTEST_CUT, most.longValue())));
  }

  /** A row counts only if none of its values is null. */
  private static Expr count(Invocation call) {
    if (call.arguments().size() == 1) {
      return call.call("count", call.arguments());
    } else if (!call.modifiers().distinct()) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "count takes several arguments only with DISTINCT");
    }
    Expr row = call.call("_row", call.arguments());
    Expr anyNull = new Expr.Or(call.arguments().stream().<Expr>map(Expr.IsNull::new).toList());
    return call.call(
        "count", new Expr.Case(List.of(anyNull), List.of(new Expr.Literal(row.type(), null)), row));
  }

  private static Expr sum(Invocation call) {
    Expr sum = call.sql("sum(_as_number($1))", call.arguments());
    return sum.type().kind().isInteger()
        ? MysqlArithmetic.decimal(call, sum)
        : call.cast(sum, MysqlDecimals.withZeros(sum.type(), "sum", call.arguments()));
  }

  private static Expr average(Invocation call) {
    Expr value = call.call("_as_number", call.arguments());
    return value.type().kind().isFloat()
        ? call.call("avg", value)
        : MysqlAverages.of(call, sum(call), call.call("count", value));
  }

  /** With {@code DISTINCT} an engine can only order by the very value that it gathers. */
  private static Expr concatenation(Invocation call) {
    Expr value = call.argument(0);
    if (!call.modifiers().distinct() || value.type().kind().isString()) {
      List<Expr> texts = texts(call);
      return call.sql(
          "string_agg($1, $2)",
          texts.size() == 1 ? texts.get(0) : call.call("_mysql_concat", texts),
          call.argument(texts.size()));
    }
    TypeKind kind = value.type().kind();
    String texts =
        kind.isInteger() || kind == TypeKind.DATE || kind == TypeKind.NUMERIC
            ? "array_agg($1)::text[]"
            : kind == TypeKind.BOOLEAN ? "array_agg($1)::int4[]::text[]" : "_texts(array_agg($1))";
    return call.sql(
        "case when count($1) > 0 then array_to_string(" + texts + ", $2) end", call.arguments());
  }

  /** MySQL gathers them in a table, where a decimal has its type's digits. */
  private static List<Expr> texts(Invocation call) {
    return call.arguments().subList(0, call.arguments().size() - 1).stream()
        .map(
            value ->
                value.type().is(TypeKind.NUMERIC)
                    ? MysqlDecimals.text(call, value)
                    : call.call("_as_text", value))
        .toList();
  }

  private static void windows(MysqlFunctions table) {
    table
        .block("_texts(T[]) text[]")
        .java(
            call ->
                call.list(0).stream()
                    .filter(Objects::nonNull)
                    .map(
                        value ->
                            MysqlValues.text(
                                value, call.types().get(0).element(), call.conversions().zone()))
                    .toList());
    for (String signature :
        List.of(
            "row_number() int8",
            "rank() int8",
            "dense_rank() int8",
            "percent_rank() float8",
            "cume_dist() float8",
            "ntile(int4) int8",
            "first_value(T) T",
            "last_value(T) T",
            "nth_value(T, int4) T",
            "lag(T) T",
            "lag(T, int4) T",
            "lag(T, int4, T) T",
            "lead(T) T",
            "lead(T, int4) T",
            "lead(T, int4, T) T")) {
      String name = signature.substring(0, signature.indexOf('('));
      table.add(Routine.Kind.WINDOW, signature).means(call -> call.call(name, call.arguments()));
    }
  }
}
