package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Trait.NULL_AWARE;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Functions on text and bytes. Positions and lengths count code points. */
public final class StringFunctions {
  /** A longer result of constants is left to the engine, whose memory is bounded. */
  private static final int MAX_FOLDED = 10_000;

  private StringFunctions() {}

  static void addTo(FunctionTable table) {
    combining(table);
    measuring(table);
    cutting(table);
    changing(table);
    encoding(table);
  }

  private static void combining(FunctionTable table) {
    table
        .scalar("||(text, text) text")
        .all("($1 || $2)")
        .on(EngineDialect.DUCKDB, (operands, type) -> Growth.concat(operands))
        .java(call -> call.text(0) + call.text(1));
    table
        .scalar("||(bytea, bytea) bytea")
        .all("($1 || $2)")
        .on(EngineDialect.DUCKDB, (operands, type) -> Growth.concat(operands));
    table.scalar("||(text, any) text").means("$1 || $2::text");
    table.scalar("||(any, text) text").means("$1::text || $2");
    table
        .scalar("concat(any...) text")
        .with(NULL_AWARE)
        .means(
            call ->
                concat(
                    call,
                    outputs(call).stream()
                        .map(text -> call.sql("coalesce($1, '')", text))
                        .toList()));
    table
        .scalar("concat_ws(text, any...) text")
        .with(NULL_AWARE)
        .means(call -> call.call("_concat_ws", outputs(call)));
    table
        .scalar("_concat_ws(text, text...) text")
        .with(NULL_AWARE)
        .on(EngineDialect.DUCKDB, (operands, type) -> Growth.concatWithSeparator(operands))
        .trino("concat_ws($*)");
    table.scalar("format(text, any...) text").with(NULL_AWARE).means(StringFunctions::format);
    table.scalar("format(text) text").means("_format($1)");
    table.scalar("_format(text...) text").with(NULL_AWARE).java(TextFormat::format);
    table.scalar("quote_ident(text) text").java(call -> Identifiers.quoted(call.text(0)));
    table
        .scalar("quote_literal(any) text")
        .means("case when $1 is not null then quote_nullable($1) end");
    table.scalar("quote_nullable(any) text").with(NULL_AWARE).means("format('%L', $1::text)");
    table
        .scalar("repeat(text, int4) text")
        .on(EngineDialect.DUCKDB, (operands, type) -> Growth.repeat(operands))
        .trino("IF($2 > 0 AND $1 <> '', rpad('', length($1) * $2, $1), substr($1, 1, 0 * $2))");
  }

  /** A format with nothing but {@code %s} is a concatenation, which any engine can do. */
  private static Expr format(Invocation call) {
    List<Expr> texts = outputs(call);
    List<String> between =
        texts.get(0) instanceof Expr.Literal literal && literal.value() instanceof String format
            ? List.of(format.split("%s", -1))
            : List.of();
    if (between.size() != texts.size() || between.stream().anyMatch(text -> text.contains("%"))) {
      return call.call("_format", texts);
    }
    return call.call(
        "concat",
        IntStream.range(1, 2 * texts.size())
            .mapToObj(i -> i % 2 == 0 ? texts.get(i / 2) : Expr.Literal.of(between.get(i / 2)))
            .toList());
  }

  /** Joins texts in a balanced tree, which stays shallow however many there are. */
  public static Expr concat(Invocation call, List<Expr> texts) {
    int middle = texts.size() / 2;
    return middle == 0
        ? texts.get(0)
        : call.call(
            "||",
            concat(call, texts.subList(0, middle)),
            concat(call, texts.subList(middle, texts.size())));
  }

  /** The arguments as their types' output functions write them, which casts do not always match. */
  private static List<Expr> outputs(Invocation call) {
    return call.arguments().stream()
        .map(
            value ->
                switch (value.type().kind()) {
                  case BOOLEAN -> call.sql("case when $1 then 't' when not $1 then 'f' end", value);
                  case CHAR -> new Expr.Cast(value, DataType.TEXT);
                  default -> call.cast(value, DataType.TEXT);
                })
        .toList();
  }

  private static void measuring(FunctionTable table) {
    table.scalar("length(text) int4").all("length($1)").java(call -> (long) length(call.text(0)));
    table.scalar("length(bytea) int4").means("octet_length($1)");
    table.alias("char_length", "length");
    table.alias("character_length", "length");
    table
        .scalar("octet_length(text) int4")
        .duckdb("strlen($1)")
        .trino("length(to_utf8($1))")
        .snowflake("octet_length($1)");
    table.scalar("octet_length(bytea) int4").all("octet_length($1)").trino("length($1)");
    table.scalar("bit_length(text) int4").means("octet_length($1) * 8");
    table.scalar("strpos(text, text) int4").both("strpos($1, $2)").snowflake("position($2, $1)");
    table.alias("position", "strpos");
    table
        .scalar("starts_with(text, text) bool")
        .both("starts_with($1, $2)")
        .snowflake("startswith($1, $2)");
    table.alias("^@", "starts_with");
    table
        .scalar("ascii(text) int4")
        .duckdb("greatest(unicode($1), 0 * length($1))")
        .trino("IF($1 = '', 0, codepoint(CAST($1 AS VARCHAR(1))))");
  }

  private static void cutting(FunctionTable table) {
    table
        .scalar("_substr(text, int8) text")
        .all("substr($1, $2)")
        .java(call -> part(call.text(0), call.integer(1), Integer.MAX_VALUE));
    table
        .scalar("_substr(text, int8, int8) text")
        .all("substr($1, $2, $3)")
        .java(call -> part(call.text(0), call.integer(1), call.integer(2)));
    for (String name : List.of("substr", "substring")) {
      table
          .scalar(name + "(text, int4) text")
          .means("_substr($1, case when $2 < 1 then 1 else $2 end)");
      table
          .scalar(name + "(text, int4, int4) text")
          .means(
              """
          case when $3 < 0 and $1 is not null and $2 is not null then _fail('22011', 'negative substring length not allowed')
               when $2 >= 1 then _substr($1, $2, $3)
               else _substr($1, 1, case when $2::int8 + $3 < 1 then 0 else $2::int8 + $3 - 1 end) end""");
    }
    table
        .scalar("left(text, int4) text")
        .means("_substr($1, 1, case when $2 < 0 then greatest(length($1) + $2, 0) else $2 end)");
    table
        .scalar("right(text, int4) text")
        .means("substr($1, case when $2 < 0 then 1 - $2 else length($1) - $2 + 1 end)");
    for (String name : List.of("btrim", "ltrim", "rtrim")) {
      table.scalar(name + "(text) text").means(name + "($1, ' ')");
      table.scalar(name + "(text, text) text").all(name.replace("btrim", "trim") + "($1, $2)");
    }
    table
        .scalar("_split_part(text, text, int4) text")
        .all("split_part($1, $2, $3)")
        .trino("COALESCE(element_at(split($1, $2), $3), substr($1 || $2, 1, 0 * $3))");
    table
        .scalar("split_part(text, text, int4) text")
        .means(
            """
        case when $1 is null or $2 is null or $3 is null then null
             when $3 = 0 then _fail('22023', 'field position must not be zero')
             when $2 = '' then case when abs($3) = 1 then $1 else '' end
             else _split_part($1, $2, $3) end""");
    table.scalar("overlay(text, text, int4) text").means("overlay($1, $2, $3, length($2))");
    table
        .scalar("overlay(text, text, int4, int4) text")
        .means("substr($1, 1, $3 - 1) || $2 || substr($1, $3 + $4)");
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** A rewrite also binds the branch that its guard rules out, so any numbers have to do. */
  private static String part(String text, long start, long count) {
    int skipped = (int) Math.min(Math.max(start, 1) - 1, length(text));
    int from = text.offsetByCodePoints(0, skipped);
    return text.substring(
        from,
        text.offsetByCodePoints(from, (int) Math.min(Math.max(count, 0), length(text) - skipped)));
  }

  private static boolean isConstant(Invocation call) {
    return call.arguments().stream().allMatch(Expr.Literal.class::isInstance);
  }

  private static Expr replaced(Invocation call) {
    return isConstant(call)
            && (call.text(0).length() + 1L) * (call.text(2).length() + 1) <= MAX_FOLDED
        ? Expr.Literal.of(call.text(0).replace(call.text(1), call.text(2)))
        : call.plain();
  }

  private static Expr padded(Invocation call, boolean left) {
    if (!isConstant(call) || (Long) call.constant(1) > MAX_FOLDED) {
      return call.plain();
    }
    long width = (Long) call.constant(1);
    String text = part(call.text(0), 1, width);
    int missing = (int) Math.max(0, width - length(text));
    String padding =
        part(call.text(2).repeat(missing / Math.max(1, length(call.text(2))) + 1), 1, missing);
    return Expr.Literal.of(left ? padding + text : text + padding);
  }

  private static void changing(FunctionTable table) {
    table.scalar("lower(text) text").all("lower($1)");
    // A sharp s stays as it is, where DuckDB gives its capital and Snowflake gives SS.
    table
        .scalar("upper(text) text")
        .trino("upper($1)")
        .duckdb("replace(upper($1), 'ẞ', 'ß')")
        .snowflake("replace(upper(replace($1, 'ß', 'ẞ')), 'ẞ', 'ß')");
    table
        .scalar("initcap(text) text")
        .trino(
            "regexp_replace(lower($1), '([\\p{L}\\p{Nd}])([\\p{L}\\p{Nd}]*)', w -> upper(w[1]) || w[2])")
        .java(call -> TextFormat.initcap(call.text(0)));
    for (String name : List.of("lpad", "rpad")) {
      table
          .scalar("_" + name + "(text, int4, text) text")
          .all(name + "($1, $2, $3)")
          .on(EngineDialect.DUCKDB, (operands, type) -> Growth.pad(name, operands))
          .means(call -> padded(call, name.equals("lpad")));
      table.scalar(name + "(text, int4) text").means(name + "($1, $2, ' ')");
      table
          .scalar(name + "(text, int4, text) text")
          .means(
              "case when $3 is null then null when $3 = '' or $2 <= 0 then substr($1, 1, case when $2 < 0 then 0 else $2 end) else _"
                  + name
                  + "($1, $2, $3) end");
    }
    table
        .scalar("_replace(text, text, text) text")
        .all("replace($1, $2, $3)")
        .on(EngineDialect.DUCKDB, (operands, type) -> Growth.replace(operands))
        .means(StringFunctions::replaced);
    table
        .scalar("replace(text, text, text) text")
        .means("case when $2 = '' and $3 is not null then $1 else _replace($1, $2, $3) end");
    table.scalar("translate(text, text, text) text").all("translate($1, $2, $3)");
    // DuckDB's own reverse keeps combining marks with their letters.
    table
        .scalar("reverse(text) text")
        .all("reverse($1)")
        .duckdb("array_to_string(list_reverse(string_split($1, '')), '')");
    table.scalar("_chr(int4) text").all("chr($1)");
    table
        .scalar("chr(int4) text")
        .means(
            "case when $1 < 0 then _fail('22023', 'character number must be positive') when $1 = 0 or $1 > 1114111 or $1 between 55296 and 57343 then _fail('54000', 'the number is not that of a character') else _chr($1) end");
  }

  private static void encoding(FunctionTable table) {
    table.scalar("_utf8(text) bytea").duckdb("encode($1)").trino("to_utf8($1)");
    table.scalar("convert_to(text, text) bytea").means(call -> inUtf8(call, "_utf8($1)"));
    table.scalar("_from_utf8(bytea) text").duckdb("decode($1)");
    table.scalar("convert_from(bytea, text) text").means(call -> inUtf8(call, "_from_utf8($1)"));
    table.scalar("md5(text) text").all("md5($1)").trino("lower(to_hex(md5(to_utf8($1))))");
    table.scalar("md5(bytea) text").duckdb("md5($1)").trino("lower(to_hex(md5($1)))");
    table.scalar("sha256(bytea) bytea").duckdb("unhex(sha256($1))").trino("sha256($1)");
    table
        .scalar("_hex(bytea) text")
        .on(EngineDialect.DUCKDB, (operands, type) -> Growth.encode("lower(hex(%s))", operands))
        .trino("lower(to_hex($1))");
    table
        .scalar("_base64(bytea) text")
        .on(EngineDialect.DUCKDB, (operands, type) -> Growth.encode("to_base64(%s)", operands))
        .trino("to_base64($1)");
    table.scalar("_unbase64(text) bytea").both("from_base64($1)");
    table.scalar("_unhex(text) bytea").both("from_hex($1)");
    table
        .scalar("encode(bytea, text) text")
        .means(
            call ->
                byFormat(
                    call,
                    "_hex($1)",
                    "regexp_replace(_base64($1), '(.{76})', E'\\\\1\\n', 'g')",
                    "_escaped($1)"));
    table
        .scalar("decode(text, text) bytea")
        .means(
            call ->
                byFormat(
                    call,
                    "case when $1 !~ '^([ \\t\\r\\n]*[0-9a-fA-F]{2})*[ \\t\\r\\n]*$' then _fail('22023', 'invalid hexadecimal data') else _unhex(translate($1, E' \\t\\r\\n', '')) end",
                    "_unbase64(regexp_replace($1, '\\s', '', 'g'))",
                    "case when starts_with($1, '\\x') then _fail('22P02', 'invalid input syntax for type bytea') else $1::bytea end"));
    table.scalar("to_hex(int4) text").means("to_hex($1 & 4294967295)");
    table
        .scalar("to_hex(int8) text")
        .duckdb("lower(to_hex($1))")
        .trino("IF($1 IS NOT NULL, format('%x', $1))");
    table.scalar("gen_random_uuid() uuid").with(Trait.VOLATILE).both("uuid()");
  }

  private static Expr inUtf8(Invocation call, String expression) {
    if (!call.text(1).replace("-", "").equalsIgnoreCase("utf8")) {
      throw Errors.unsupported(call.routine().name() + " only takes the encoding UTF8");
    }
    return call.sql(expression, call.argument(0));
  }

  private static Expr byFormat(Invocation call, String hex, String base64, String escape) {
    return switch (call.text(1).toLowerCase(Locale.ROOT)) {
      case "hex" -> call.sql(hex, call.argument(0));
      case "base64" -> call.sql(base64, call.argument(0));
      case "escape" -> call.sql(escape, call.argument(0));
      default ->
          throw Errors.invalidArgument("unrecognized encoding: " + Errors.quoted(call.text(1)));
    };
  }
}
