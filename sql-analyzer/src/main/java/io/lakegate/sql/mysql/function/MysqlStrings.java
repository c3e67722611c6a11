package io.lakegate.sql.mysql.function;

import static io.lakegate.sql.tree.Trait.NULL_AWARE;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.Growth;
import io.lakegate.sql.function.StringFunctions;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Template;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * MySQL's functions on strings. Positions count characters from 1, and a bad one gives no error.
 */
final class MysqlStrings {
  private MysqlStrings() {}

  static void addTo(MysqlFunctions table) {
    combining(table);
    measuring(table);
    cutting(table);
    changing(table);
  }

  private static void combining(MysqlFunctions table) {
    table
        .scalar("concat(text...) text")
        .means(call -> StringFunctions.concat(call, call.arguments()));
    table
        .scalar("concat_ws(text, text...) text")
        .with(NULL_AWARE)
        .means(call -> call.call("_concat_ws", call.arguments()));
    table.scalar("repeat(text, int8) text").means("repeat($1, $2::int4)");
    table.scalar("space(int8) text").means("repeat(' ', $1::int4)");
    table
        .scalar("elt(int8, text...) text")
        .with(NULL_AWARE)
        .means(
            call ->
                firstOf(
                    call,
                    i -> call.sql("$1 = $2", call.argument(0), Expr.Literal.of(i)),
                    call::argument,
                    new Expr.Literal(DataType.TEXT, null)));
    table
        .scalar("field(any, any...) int8")
        .with(NULL_AWARE)
        .means(
            call -> {
              boolean texts =
                  call.arguments().stream()
                      .noneMatch(
                          value ->
                              value.type().kind().isNumber() || value.type().is(TypeKind.BOOLEAN));
              List<Expr> values =
                  call.arguments().stream()
                      .map(value -> call.call(texts ? "_as_text" : "_as_number", value))
                      .toList();
              return firstOf(
                  call,
                  i -> call.sql("$1 = $2", values.get(0), values.get(i)),
                  Expr.Literal::of,
                  Expr.Literal.of(0));
            });
    table
        .scalar("quote(text) text")
        .with(NULL_AWARE)
        .means(
            call ->
                call.sql(
                    "coalesce('''' || _replace(_replace(_replace(_replace($1, '\\', '\\\\'), '''', '\\'''), $2, '\\0'), $3, '\\Z') || '''', 'NULL')",
                    call.argument(0),
                    Expr.Literal.of("\0"),
                    Expr.Literal.of("\032")));
  }

  /** The result for the first argument after the leading one that passes its test. */
  private static Expr firstOf(
      Invocation call, IntFunction<Expr> test, IntFunction<Expr> result, Expr otherwise) {
    int count = call.arguments().size();
    return new Expr.Case(
        IntStream.range(1, count).mapToObj(test).toList(),
        IntStream.range(1, count).mapToObj(result).toList(),
        otherwise);
  }

  private static void measuring(MysqlFunctions table) {
    table
        .scalar("length(bytea) int8")
        .means(
            call ->
                call.call(
                    "octet_length", MysqlTexts.decoded(call.argument(0)).orElse(call.argument(0))));
    table.alias("length", "octet_length");
    table.scalar("bit_length(bytea) int8").means("_mysql_length($1) * 8");
    table
        .scalar("char_length(any) int8")
        .means(
            call ->
                call.sql(
                    call.argument(0).type().is(TypeKind.BYTEA)
                        ? "octet_length($1)"
                        : "length(_as_text($1))",
                    call.arguments()));
    table.alias("char_length", "character_length");
    table.scalar("instr(text, text) int8").means("strpos($1, $2)");
    table.scalar("locate(text, text) int8").means("strpos($2, $1)");
    table
        .scalar("locate(text, text, int8) int8")
        .means(
            """
        case when $1 is null or $2 is null then null when $3 < 1 or $3 > length($2) + 1 then 0
        when strpos(_substr($2, $3), $1) = 0 then 0 else strpos(_substr($2, $3), $1) + $3 - 1 end""");
    table
        .scalar("strcmp(text, text) int8")
        .means("case when $1 < $2 then -1 when $1 > $2 then 1 when $1 = $2 then 0 end");
    table
        .scalar("find_in_set(text, text) int8")
        .means(
            """
        case when $1 is null or $2 is null then null when $2 = '' or strpos($1, ',') > 0 then 0
        else _commas(_substr(',' || $2, 1, strpos(',' || $2 || ',', ',' || $1 || ','))) end""");
    table.block("_commas(text) int8").means("length($1) - length(_replace($1, ',', ''))");
    table.scalar("ascii(bytea) int8").means("_hex_value(_substr(_hex($1), 1, 2))");
    table.scalar("ord(text) int8").means("_hex_value(_hex(_utf8(_substr($1, 1, 1))))");
    table.block("_hex_value(text) int8").duckdb("('0x0' || $1)").trino("from_base('0' || $1, 16)");
  }

  private static void cutting(MysqlFunctions table) {
    table
        .scalar("substring(text, int8) text")
        .means(
            "case when $2 > 0 then _substr($1, $2) when $2 = 0 or -$2 > length($1) then _substr($1, 1, 0) else _substr($1, length($1) + $2 + 1) end");
    table
        .scalar("substring(text, int8, int8) text")
        .means("_mysql_left(_mysql_substring($1, $2), $3)");
    table.alias("substring", "substr", "mid");
    table
        .scalar("left(text, int8) text")
        .means(
            "_substr($1, 1, case when $2 < 0 then 0 when $2 > 2147483647 then 2147483647 else $2 end)");
    table
        .scalar("right(text, int8) text")
        .means(
            "case when $2 <= 0 then _substr($1, 1, 0) when $2 >= length($1) then $1 else _substr($1, length($1) - $2 + 1) end");
    table
        .scalar("substring_index(text, text, int8) text")
        .means(
            """
        case when $2 is null then null when $2 = '' or $3 = 0 then _substr($1, 1, 0 * $3)
        when $3 > 0 then _first_parts($1, $2, $3)
        when $3 < 0 then reverse(_first_parts(reverse($1), reverse($2), -$3)) end""");
    table
        .block("_first_parts(text, text, int8) text")
        .on(EngineDialect.DUCKDB, (operands, type) -> duckDbFirstParts(operands))
        .trino("array_join(slice(split($1, $2), 1, $3), $2)");
    table
        .scalar("insert(text, int8, int8, text) text")
        .means(inserted("$2 > length($1) + 1 or $2 > octet_length($1)"));
    table.scalar("insert bytes(text, int8, int8, text) text").means(inserted("$2 > length($1)"));
    table.scalar("trim(text) text").means("btrim($1)");
    table.scalar("ltrim(text) text").means("ltrim($1)");
    table.scalar("rtrim(text) text").means("rtrim($1)");
    table
        .scalar("trim(text, text) text")
        .means("\"_mysql_trim trailing\"(\"_mysql_trim leading\"($1, $2), $2)");
    for (String side : List.of("leading", "trailing")) {
      boolean leading = side.equals("leading");
      // The second argument is one string to remove, and no set of characters.
      table.scalar("trim " + side + "(text, text) text").means(call -> trimmed(call, leading));
      table
          .block("_without_" + side + "(text, text) text")
          .java(call -> without(call.text(0), call.text(1), leading));
    }
  }

  /** MySQL tests the position against the length in bytes. */
  private static String inserted(String beyond) {
    return """
        case when $3 is null or $4 is null then null when $2 < 1 or %s then $1
        else _substr($1, 1, $2 - 1) || $4 || case when $3 < 0 or $3 > length($1) then '' else _substr($1, $2 + $3) end end"""
        .formatted(beyond);
  }

  private static Template duckDbFirstParts(List<Expr> operands) {
    String parts = "list_slice(string_split($1, $2), 1, greatest($3, 1))";
    return new Template(Growth.joined(parts, operands.get(1)), operands);
  }

  private static Expr trimmed(Invocation call, boolean leading) {
    String part = call.argument(1) instanceof Expr.Literal ? call.text(1) : "";
    if (part.length() < 2) {
      return call.sql(
          part.isEmpty()
              ? (leading ? "_without_leading($1, $2)" : "_without_trailing($1, $2)")
              : leading ? "ltrim($1, $2)" : "rtrim($1, $2)",
          call.arguments());
    }
    String repeats = "(?:" + part.replaceAll("\\p{Punct}", "\\\\$0") + ")+";
    return call.sql(
        "regexp_replace($1, $2, '')",
        call.argument(0),
        Expr.Literal.of(leading ? "^" + repeats : repeats + "$"));
  }

  private static String without(String text, String part, boolean leading) {
    int cut = 0;
    while (!part.isEmpty()
        && text.startsWith(part, leading ? cut : text.length() - cut - part.length())) {
      cut += part.length();
    }
    return leading ? text.substring(cut) : text.substring(0, text.length() - cut);
  }

  private static void changing(MysqlFunctions table) {
    table.scalar("lower(text) text").means("lower($1)");
    table.alias("lower", "lcase");
    table.scalar("upper(text) text").means("upper($1)");
    table.alias("upper", "ucase");
    table.scalar("replace(text, text, text) text").means("replace($1, $2, $3)");
    table.scalar("reverse(text) text").means("reverse($1)");
    for (String name : List.of("lpad", "rpad")) {
      table
          .scalar(name + "(text, int8, text) text")
          .means("case when $2 >= 0 then " + name + "($1, $2::int4, $3) end");
    }
  }
}
