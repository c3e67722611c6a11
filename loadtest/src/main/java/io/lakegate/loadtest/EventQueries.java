package io.lakegate.loadtest;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** A table of events that arrive in the order of time, and five ways of querying it. */
final class EventQueries {
  static final String COLUMNS =
      "id bigint, at timestamptz, account bigint, amount int, score int, tenant int, latency int, note text";
  static final List<String> PROJECTED = List.of("id", "amount", "note");

  private static final Instant END = Instant.parse("2026-01-01T00:00:00Z");
  private static final Duration SPAN = Duration.ofDays(90);
  private static final int VALUES = 100_000;

  /** One column between two values, both included. Times are in microseconds. */
  record Range(String column, long from, long to) {
    String sql() {
      return from == to
          ? column + " = " + constant(from)
          : column + " BETWEEN " + constant(from) + " AND " + constant(to);
    }

    Expression expression() {
      return from == to
          ? Expressions.equal(column, from)
          : Expressions.and(
              Expressions.greaterThanOrEqual(column, from),
              Expressions.lessThanOrEqual(column, to));
    }

    private String constant(long value) {
      return column.equals("at")
          ? "timestamptz '" + Instant.EPOCH.plus(value, ChronoUnit.MICROS) + "'"
          : Long.toString(value);
    }
  }

  record Query(List<Range> ranges) {
    String sql(String table) {
      return "SELECT count(*), sum(id), sum(amount), max(note) FROM %s WHERE %s"
          .formatted(table, ranges.stream().map(Range::sql).collect(Collectors.joining(" AND ")));
    }

    Expression filter() {
      return ranges.stream()
          .map(Range::expression)
          .reduce(Expressions.alwaysTrue(), Expressions::and);
    }

    List<String> columns() {
      return ranges.stream().map(Range::column).toList();
    }
  }

  /**
   * A way of querying.
   *
   * @param phases the agent has a turn after each; the last is the one that is measured
   */
  record Workload(String name, List<Function<Random, Query>> phases) {
    List<Query> draw(int phase, int count, long seed) {
      Random random = new Random(seed);
      return Stream.generate(() -> phases.get(phase).apply(random)).limit(count).toList();
    }

    int lastPhase() {
      return phases.size() - 1;
    }
  }

  static final Workload TWO_RANGES =
      new Workload(
          "two ranges",
          List.of(random -> query(narrow(random.nextBoolean() ? "amount" : "score", random))));

  static final List<Workload> ALL =
      List.of(
          new Workload("one key", List.of(random -> query(account(random)))),
          TWO_RANGES,
          new Workload("recent and key", List.of(EventQueries::recent)),
          new Workload("skewed", List.of(EventQueries::skewed)),
          new Workload(
              "shift",
              List.of(
                  random -> query(account(random)), random -> query(narrow("amount", random)))));

  private EventQueries() {}

  static Workload named(String name) {
    return ALL.stream()
        .filter(workload -> workload.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "--workload must be one of " + ALL.stream().map(Workload::name).toList()));
  }

  /** In DuckDB's SQL. Tenants and latencies are log-uniform: half are below a 300th of the most. */
  static String rows(long count) {
    return """
        SELECT i, to_timestamp(%s + i * %s.0 / %s), hash(i, 1) %% %s, hash(i + 1e9) %% %4$s,
          hash(i + 2e9) %% %4$s, floor(pow(%4$s, hash(i + 3e9) / pow(2, 64))),
          floor(10 * pow(%4$s, hash(i + 4e9) / pow(2, 64))), left(md5(i::VARCHAR), 12)
        FROM range(%3$s) AS t(i)"""
        .formatted(END.minus(SPAN).getEpochSecond(), SPAN.toSeconds(), count, VALUES);
  }

  private static Query query(Range... ranges) {
    return new Query(List.of(ranges));
  }

  private static Range account(Random random) {
    int account = random.nextInt(VALUES);
    return new Range("account", account, account);
  }

  /** Half a percent of the rows. */
  private static Range narrow(String column, Random random) {
    int from = random.nextInt(VALUES);
    return new Range(column, from, from + VALUES / 200);
  }

  /** An account's last 1 to 30 days, or one time in five everyone's last hours. */
  private static Query recent(Random random) {
    boolean everyone = random.nextInt(5) == 0;
    Duration back = Duration.ofHours((1L + random.nextInt(30)) * (everyone ? 1 : 24));
    long end = ChronoUnit.MICROS.between(Instant.EPOCH, END);
    List<Range> ranges =
        new ArrayList<>(List.of(new Range("at", end - back.toMillis() * 1000, end)));
    if (!everyone) {
      ranges.add(account(random));
    }
    return new Query(ranges);
  }

  /** Values are asked for as often as they occur. */
  private static Query skewed(Random random) {
    long value = (long) Math.pow(VALUES, random.nextDouble());
    return query(
        random.nextInt(10) < 7
            ? new Range("tenant", value, value)
            : new Range("latency", 10 * value, 11 * value));
  }
}
