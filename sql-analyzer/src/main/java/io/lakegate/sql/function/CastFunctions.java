package io.lakegate.sql.function;

import io.lakegate.sql.tree.Trait;

/** The casts on which engines differ from PostgreSQL, as building blocks for the binder. */
final class CastFunctions {
  private static final String DECIMAL = "[+-]?(\\d+\\.?\\d*|\\.\\d+)(e[+-]?\\d+)?";

  private CastFunctions() {}

  static void addTo(FunctionTable table) {
    // The binder gives these two their result types.
    table
        .scalar("_convert(any) any")
        .with(Trait.CLOCK)
        .java(
            call ->
                call.conversions()
                    .convert(call.get(0), call.types().get(0), call.resultType(), true));
    table
        .scalar("_from_unusual_text(text) any")
        .with(Trait.CLOCK)
        .java(call -> call.conversions().parse(call.text(0), call.resultType()))
        .trino(
            "IF($1 IS NOT NULL, CAST("
                + GeneralFunctions.trinoGivesUp("read dates and times that are not in ISO form")
                + " AS $T))");
    table
        .scalar("_to_bool(text) bool")
        .means(
            """
        case when $1 ~* '^\\s*(t|tr|tru|true|y|ye|yes|on|1)\\s*$' then true
             when $1 !~* '^\\s*(f|fa|fal|fals|false|n|no|of|off|0)\\s*$'
             then _fail('22P02', 'invalid input syntax for type boolean: "' || $1 || '"')
             when $1 is not null then false end""");
    checked(table, "integer", "[+-]?\\d+");
    checked(table, "decimal", DECIMAL);
    checked(table, "float", DECIMAL + "|nan|[+-]?inf(inity)?");
    table
        .scalar("_parse_float(text) float8")
        .duckdb("$1")
        .trino(
            "CASE WHEN lower($1) = 'nan' THEN nan() WHEN lower($1) LIKE '-inf%' THEN -infinity() WHEN lower($1) LIKE '%inf%' THEN infinity() ELSE CAST($1 AS DOUBLE) END");

    table
        .scalar("_is_json(text) bool")
        .duckdb("json_valid($1)")
        .trino("IF($1 IS NOT NULL, TRY(json_parse($1)) IS NOT NULL)");
    significant(table, "float8", 15);
    significant(table, "float4", 6);
    // DuckDB scales a double in binary, which would round 1.005 down.
    table
        .scalar("_to_decimal(floating) numeric")
        .duckdb("printf('%.15g', $1)")
        .trino("IF($1 IS NOT NULL, CAST(format('%.15g', $1) AS DOUBLE))");
    table
        .scalar("_timestamp_text(timestamp) text")
        .duckdb("CAST($1 AS VARCHAR)")
        .trino(trimmedFraction());
    table.scalar("_time_text(time) text").duckdb("CAST($1 AS VARCHAR)").trino(trimmedFraction());
  }

  /** Gives the trimmed text if it has the pattern's form; the second argument names the type. */
  private static void checked(FunctionTable table, String form, String pattern) {
    table
        .scalar("_checked_" + form + "(text, text) text")
        .means(
            "case when $1 !~* '^\\s*("
                + pattern
                + ")\\s*$' then _fail('22P02', 'invalid input syntax for type ' || $2 || ': \"' || $1 || '\"') else btrim($1, E' \\t\\n\\r\\f\\013') end");
  }

  /** A float as a numeric, which keeps only the digits that the float is sure to have. */
  private static void significant(FunctionTable table, String type, int digits) {
    table
        .scalar("_significant(" + type + ") floating")
        .duckdb("printf('%." + digits + "g', $1)")
        .trino("IF($1 IS NOT NULL, format('%." + digits + "g', CAST($1 AS DOUBLE)))");
  }

  private static String trimmedFraction() {
    return "rtrim(rtrim(CAST($1 AS VARCHAR), '0'), '.')";
  }
}
