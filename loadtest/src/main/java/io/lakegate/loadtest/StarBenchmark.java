package io.lakegate.loadtest;

import io.lakegate.server.demo.Resort;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Two fact tables begin with the same bin-packed files. The agent may tend one of them, and is told
 * nothing but the reports.
 */
@Command(name = "star", description = "Reports that filter only a dimension, beside bin-packing.")
final class StarBenchmark implements Callable<Integer> {
  private static final double SPEED_UP = 4;
  private static final int TRAINING_REPORTS = 24;
  private static final int CUSTOMERS = 100_000;
  private static final int COMPANIES = CUSTOMERS / 5;
  private static final Duration PATIENCE = Duration.ofMinutes(15);
  private static final String AGENT =
      """
      maintenance:
        interval: 1s
        quiet-for: 0s
        policies: {lake.tpch.sales: {mode: adaptive, statistics: false}}
      """;

  /** Sales arrive by time. A company's five customers have ids far apart. */
  private static final String TABLES =
      """
      CREATE SCHEMA tpch;
      CREATE TABLE tpch.customers AS
      SELECT g AS id, 'customer ' || g AS name, 'company ' || g::bigint * 7919 %% %2$d AS company
      FROM generate_series(0, %1$d - 1) g;
      CREATE TABLE tpch.products AS
      SELECT g AS id, 'category ' || g %% 12 AS category FROM generate_series(0, 4999) g;
      CREATE TABLE tpch.sales AS
      SELECT g::bigint AS id, date '2024-01-01' + (g::bigint * 730 / %3$d)::int AS day,
        floor(random() * %1$d)::int AS customer, floor(random() * 5000)::int AS product,
        1 + floor(random() * 20)::int AS quantity, (random() * 1000)::numeric(9, 2) AS amount
      FROM generate_series(1, %3$d) g;
      CALL system.rewrite_data_files(table => 'tpch.sales', strategy => 'binpack', options => map('rewrite-all', 'true'))
      """;

  private static final List<String> REPORTS =
      List.of(
          """
          SELECT p.category, sum(s.quantity), sum(s.amount)
          FROM %s s JOIN %s c ON c.id = s.customer JOIN %s p ON p.id = s.product
          WHERE c.company = 'company %d' GROUP BY 1 ORDER BY 1
          """,
          """
          SELECT c.name, date_trunc('month', s.day)::date, count(*), sum(s.amount)
          FROM %1$s s JOIN %2$s c ON c.id = s.customer
          WHERE c.company = 'company %4$d' GROUP BY 1, 2 ORDER BY 1, 2
          """);

  @Option(names = "--store", description = "On a far MinIO, with nothing cached.")
  private boolean store;

  @Option(names = "--rows", description = "Of the fact table. Default: ${DEFAULT-VALUE}")
  private long rows = 30_000_000;

  @Option(
      names = "--reports",
      description = "Timed, after as many others. Default: ${DEFAULT-VALUE}")
  private int reports = 6;

  private final Random random = new Random(1);

  /** Runs a report on one of the fact tables. */
  private interface Runner {
    StoreRun run(String facts, int kind, int company) throws IOException, SQLException;
  }

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    System.out.printf(
        "%,d sales %s; Java %s on %d cores%n",
        rows,
        store ? "on MinIO" : "on local disk",
        Runtime.version(),
        Runtime.getRuntime().availableProcessors());
    try (ScratchFolder scratch = ScratchFolder.create()) {
      return (store ? onStore(scratch.path()) : onDisk(scratch.path())) ? 0 : 1;
    }
  }

  private boolean onDisk(Path folder) throws IOException, SQLException, InterruptedException {
    try (LineItemLake gateway =
            new LineItemLake(folder, "result-cache: {enabled: false}\n" + AGENT);
        Connection connection = gateway.connect()) {
      prepare(gateway, connection);
      return compare(
          (facts, kind, company) -> {
            long start = System.nanoTime();
            List<List<String>> answer = StoreRun.rows(connection, report(facts, kind, company));
            return new StoreRun((System.nanoTime() - start) / 1e6, 0, 0, answer);
          });
    }
  }

  private boolean onStore(Path folder) throws IOException, SQLException, InterruptedException {
    try (StoreTables none = new StoreTables(folder, 1);
        StoreLake lake = new StoreLake(folder, none);
        LineItemLake gateway = lake.gateway(lake.home(), AGENT);
        Connection connection = gateway.connect()) {
      prepare(gateway, connection);
      return compare(
          (facts, kind, company) -> {
            List<Object> values = new ArrayList<>();
            for (String table : List.of(facts, "customers", "products")) {
              values.add(lake.fresh(lake.table("tpch", table), table) + "." + table);
            }
            values.add(company);
            return StoreRun.of(
                lake.relay(), connection, REPORTS.get(kind).formatted(values.toArray()));
          });
    }
  }

  private static String report(String facts, int kind, int company) {
    return REPORTS.get(kind).formatted("tpch." + facts, "tpch.customers", "tpch.products", company);
  }

  private void prepare(LineItemLake gateway, Connection connection)
      throws IOException, SQLException, InterruptedException {
    for (String statement : TABLES.formatted(CUSTOMERS, COMPANIES, rows).split(";", -1)) {
      SpeedLake.execute(connection, statement);
    }
    LineItemLake.twin(gateway.gateway().lakehouse(), "sales", "packed");
    Instant start = Instant.now();
    for (int i = 0; i < TRAINING_REPORTS; i++) {
      StoreRun.rows(connection, report("sales", i % REPORTS.size(), random.nextInt(COMPANIES)));
    }
    Resort resort = Resort.await(connection, "sales", start, PATIENCE);
    System.out.printf(
        "  the agent sorted by %s in %.1f s: %s%n",
        resort.sortKey(), resort.seconds(), resort.reason());
  }

  /** Each report goes to both tables in turn, so that both meet the same noise. */
  private boolean compare(Runner runner) throws IOException, SQLException {
    List<StoreRun> packed = new ArrayList<>();
    List<StoreRun> tended = new ArrayList<>();
    for (int i = 0; i < 2 * reports; i++) {
      int company = random.nextInt(COMPANIES);
      packed.add(runner.run("packed", i % REPORTS.size(), company));
      tended.add(runner.run("sales", i % REPORTS.size(), company));
      Expect.that(!packed.get(i).rows().isEmpty(), "company %s has no sales", company);
      tended.get(i).requireSameRows(packed.get(i), "the report on company " + company);
    }
    StoreRun slow = StoreRun.total(packed.subList(reports, 2 * reports));
    StoreRun fast = StoreRun.total(tended.subList(reports, 2 * reports));
    System.out.printf("  bin-packed %s%n  tended     %s%n", shown(slow), shown(fast));
    return Target.atLeast(SPEED_UP, slow.millis() / fast.millis(), "speed over bin-packing");
  }

  private String shown(StoreRun run) {
    return store ? run.toString() : "%,7.0f ms".formatted(run.millis());
  }
}
