package io.lakegate.loadtest;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The statements of {@link LimitsRun}, for a gateway with a 512 MB heap and default limits. */
final class LimitCases {
  static final List<String> PROTOCOLS = List.of("Postgres", "MySQL");
  static final int ROWS = 300_000;
  static final List<String> TABLES =
      List.of(
          "CREATE TABLE t AS SELECT i::bigint AS id, 'v' || i AS s FROM generate_series(1, "
              + ROWS
              + ") i",
          "CREATE TABLE wide (" + list(1000, i -> "c" + i + " int") + ")",
          "INSERT INTO wide VALUES (" + list(1000, i -> "" + i) + ")",
          "CREATE TABLE orders AS SELECT g AS id, g % 10 AS store, md5(g::text) AS note FROM generate_series(1, 1000000) g",
          "CREATE TABLE lines (id int, store int, note text)",
          "CREATE TABLE docs (id int, body text)");

  /** A thousand of the 5,000 rows of 100 KB, by its number. */
  static final IntFunction<String> DOCS =
      part ->
          "INSERT INTO docs SELECT g, repeat(md5(g::text), 3200) FROM generate_series(%d, %d) g"
              .formatted(1000 * part + 1, 1000 * part + 1000);

  /** A statement of a size just past a limit and far past, in the dialects of these protocols. */
  record Oversized(
      String limit, int just, int far, IntFunction<String> sql, List<String> protocols) {
    Oversized(String limit, int just, int far, IntFunction<String> sql) {
      this(limit, just, far, sql, PROTOCOLS);
    }
  }

  record Runaway(String name, String protocol, String sql) {}

  static final List<Oversized> OVERSIZED =
      List.of(
          new Oversized("SQL text", 32 << 20, 60 << 20, n -> "SELECT '" + "x".repeat(n) + "'"),
          new Oversized("message", 64 << 20, 128 << 20, n -> "SELECT '" + "x".repeat(n) + "'"),
          new Oversized(
              "tokens", 263_000, 15_000_000, n -> "SELECT 1 IN (1" + ",1".repeat(n) + ")"),
          new Oversized(
              "expressions",
              34_000,
              85_000,
              n -> "SELECT 1 FROM t WHERE id=0" + list(n, i -> " OR id=" + i).replace(",", "")),
          new Oversized(
              "parentheses", 501, 100_000, n -> "SELECT " + "(".repeat(n) + 1 + ")".repeat(n)),
          new Oversized(
              "operator chain", 1001, 100_000, n -> "SELECT id" + "+id".repeat(n) + " FROM t"),
          new Oversized("NOT chain", 1001, 100_000, n -> "SELECT " + "NOT ".repeat(n) + "true"),
          new Oversized(
              "tables", 10_001, 100_000, n -> "SELECT 1 FROM " + list(n, i -> "t AS t" + i)),
          new Oversized(
              "columns",
              10_001,
              100_000,
              n -> "CREATE TABLE wider (" + list(n, i -> "c" + i + " int") + ")"),
          new Oversized("name", 1025, 30_000_000, n -> "SELECT 1 AS " + "x".repeat(n)),
          new Oversized(
              "parameters",
              65_536,
              200_000,
              n -> "SELECT " + list(n, i -> "$" + i),
              List.of("Postgres")),
          new Oversized(
              "parameters", 65_536, 200_000, n -> "SELECT " + list(n, i -> "?"), List.of("MySQL")),
          new Oversized(
              "columns of a cube",
              13,
              1000,
              n -> "SELECT 1 FROM wide GROUP BY CUBE (" + list(n, i -> "c" + i) + ")",
              List.of("Postgres")));

  /** Ordinary queries, whose values DuckDB builds outside its limit. */
  static final List<Runaway> LARGE_VALUES =
      List.of(
          postgres(
              "string_agg in a window",
              "SELECT id, string_agg(note, ',') OVER (PARTITION BY store) FROM orders"),
          postgres(
              "string_agg joined back",
              "SELECT o.id, a.notes FROM orders o JOIN (SELECT store, string_agg(note, ',') AS notes FROM orders GROUP BY store) a USING (store)"));

  static final List<Runaway> RUNAWAYS =
      Stream.concat(
              LARGE_VALUES.stream(),
              Stream.of(
                  postgres("cross join", "SELECT sum(a.id # b.id # c.id) FROM t a, t b, t c"),
                  postgres(
                      "sort",
                      "SELECT a.s, b.s FROM t a, t b WHERE b.id <= 400 ORDER BY a.id # b.id OFFSET 119999999"),
                  postgres(
                      "string_agg",
                      "SELECT length(string_agg(a.s, ',')) FROM t a, t b WHERE b.id <= 1000"),
                  postgres(
                      "array_agg",
                      "SELECT cardinality(array_agg(a.id)) FROM t a, t b WHERE b.id <= 700"),
                  postgres(
                      "endless recursion",
                      "WITH RECURSIVE r(n) AS (SELECT 1::bigint UNION ALL SELECT n + 1 FROM r) SELECT max(n) FROM r"),
                  postgres("repeat", "SELECT max(repeat(s, 200000)) FROM t WHERE id <= 2048"),
                  postgres("rpad", "SELECT max(rpad(s, 1000000)) FROM t WHERE id <= 2048"),
                  postgres(
                      "series",
                      "SELECT generate_series(id, 200000) FROM t WHERE id <= 2048 ORDER BY 1"),
                  postgres(
                      "regexp_replace",
                      "SELECT max(regexp_replace(repeat(s, 200), '.', repeat('x', 1000), 'g')) FROM t WHERE id <= 2048"),
                  postgres(
                      "array_to_string",
                      "SELECT max(array_to_string(string_to_array(repeat(s, 1000), 'v'), repeat('x', 1000))) FROM t WHERE id <= 2048"),
                  postgres(
                      "a large constant for each row",
                      "SELECT max(repeat('x', 1000000) || id) FROM t WHERE id <= 2048"),
                  postgres("nested replace", inRows("replace(%s, 'v', repeat('v', 100))", 3)),
                  postgres("nested hex", inRows("encode(convert_to(%s, 'UTF8'), 'hex')", 16)),
                  postgres("doubling in subqueries", inSubqueries("s || s", "s")),
                  postgres("doubling by format", inSubqueries("format('%1$s%1$s', s)", "s")),
                  postgres("doubling an array", inSubqueries("s || s", "ARRAY[id % 2 = 0]")),
                  postgres("doubling by recursion", inRecursion("s || s")),
                  postgres("doubling by to_json", inRecursion("to_json(s)::text")),
                  mysql("doubling in subqueries", inSubqueries("CONCAT_WS('', s, s)", "s")),
                  mysql("doubling by recursion", inRecursion("CONCAT(s, s)")),
                  mysql("doubling by HEX", inRecursion("HEX(s)")),
                  mysql(
                      "GROUP_CONCAT",
                      "SELECT LENGTH(GROUP_CONCAT(a.s)) FROM t a, t b WHERE b.id <= 1000"),
                  postgres("a large document", jsonArray(20_000_000)),
                  postgres("a long JSON array", jsonArray(4_000_000))))
          .toList();

  private LimitCases() {}

  static String list(int count, IntFunction<String> item) {
    return IntStream.rangeClosed(1, count).mapToObj(item).collect(joining(","));
  }

  private static Runaway postgres(String name, String sql) {
    return new Runaway(name, "Postgres", sql);
  }

  private static Runaway mysql(String name, String sql) {
    return new Runaway(name, "MySQL", sql);
  }

  private static String jsonArray(int elements) {
    return "SELECT json_array_length(('[1' || repeat(',1', " + elements + ") || ']')::json)";
  }

  private static String inRows(String call, int times) {
    String value = "s";
    for (int i = 0; i < times; i++) {
      value = call.formatted(value);
    }
    return "SELECT max(" + value + ") FROM t WHERE id <= 2048";
  }

  private static String inSubqueries(String step, String seed) {
    String rows = "SELECT " + seed + " AS s FROM t WHERE id <= 2048";
    for (int i = 0; i < 17; i++) {
      rows = "SELECT " + step + " AS s FROM (" + rows + ") q";
    }
    return "SELECT max(s) FROM (" + rows + ") q";
  }

  private static String inRecursion(String step) {
    return "WITH RECURSIVE r(n, s) AS (SELECT 1, 'x' UNION ALL SELECT n + 1, %s FROM r WHERE n < 31) SELECT max(length(s)) FROM r"
        .formatted(step);
  }
}
