package io.lakegate.loadtest;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.lakegate.api.query.Amounts;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.server.demo.Lookups;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * A sorted table doubles in 100 inserts, while it is looked up and the agent keeps it in order.
 * Spark gets the same files in a table of its own, and sorts that after every tenth.
 */
@Command(name = "appends", description = "What it costs to stay sorted while a table doubles.")
final class AppendsBenchmark implements Callable<Integer> {
  private static final int APPENDS = 100;
  private static final int SPARK_EVERY = 10;
  private static final int FRESH_EVERY = 50;
  private static final int LOOKUPS = 5;
  private static final int ROWS_PER_PART = 30;
  private static final String TABLE = "growing";

  /** The passes are made from here. Spark computes no statistics, so neither does the agent. */
  private static final String AGENT =
      """
      maintenance:
        mode: manual
        interval: 24h
        quiet-for: 0s
        policies:
          "*": {statistics: false}
          lake.tpch.growing: {mode: adaptive}
      """;

  /** Like TPC-H's line items. It takes the number of parts, and the first and last row. */
  private static final String ITEMS =
      """
      SELECT n / 4 AS l_orderkey, part AS l_partkey, part * 7 %% 9973 + n %% 4 AS l_suppkey,
        (n %% 4)::int AS l_linenumber, quantity::numeric(15, 2) AS l_quantity,
        (quantity * (900 + part %% 1000 * 0.11))::numeric(15, 2) AS l_extendedprice,
        (r %% 11 * 0.01)::numeric(15, 2) AS l_discount, (r %% 9 * 0.01)::numeric(15, 2) AS l_tax,
        chr(65 + r %% 7 / 3) AS l_returnflag, chr(70 + r %% 2) AS l_linestatus, day AS l_shipdate,
        day + r %% 61 AS l_commitdate, day + r %% 31 AS l_receiptdate,
        'instruction ' || r %% 5 AS l_shipinstruct, 'mode ' || r %% 13 / 2 AS l_shipmode,
        'deposits ' || r %% 997 || ' sleep above the ' || r %% 1009 AS l_comment
      FROM (SELECT n::bigint AS n, 1 + floor(random() * %d)::bigint AS part,
          1 + floor(random() * 50)::int AS quantity, floor(random() * 1e9)::int AS r,
          date '1992-01-01' + floor(random() * 2500)::int AS day
        FROM generate_series(%d, %d) n) AS drawn
      """;

  @Option(names = "--rows", description = "Of each append. Default: ${DEFAULT-VALUE}")
  private long rows = 21_000;

  @Option(names = "--store", description = "On MinIO, behind the relay of the store benchmark.")
  private boolean store;

  @Option(names = "--alone", description = "Leaves out Spark, and its target.")
  private boolean alone;

  private interface Sparks {
    SparkProcess start() throws IOException;
  }

  /** The files of the first half of the rows, and then of each append. */
  private final List<List<DataFile>> arrivals = new ArrayList<>();

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    try (ScratchFolder scratch = ScratchFolder.create();
        StoreTables sources = new StoreTables(scratch.path(), 1)) {
      if (store) {
        try (StoreLake far = new StoreLake(scratch.path(), sources)) {
          Set<ProcessHandle> minio = ProcessHandle.current().children().collect(toSet());
          try (LineItemLake lake = far.gateway(far.home(), AGENT)) {
            return run(lake, far::spark, minio::contains) ? 0 : 1;
          }
        }
      }
      Path home = Files.createDirectory(scratch.path().resolve("gateway"));
      try (LineItemLake lake = new LineItemLake(home, AGENT)) {
        return run(lake, () -> new SparkProcess(lake.catalogFolder()), process -> false) ? 0 : 1;
      }
    }
  }

  /** The test tells which children of this process are none of the gateway's. */
  private boolean run(LineItemLake lake, Sparks sparks, Predicate<ProcessHandle> others)
      throws IOException, SQLException {
    long keys = parts();
    LookupBytes lookups = new LookupBytes(keys);
    Random random = new Random(1);
    double cpu = 0;
    double freshBytes = 0;
    List<Double> read = new ArrayList<>();
    List<Double> ratios = new ArrayList<>();
    try (Connection sql = lake.connect();
        PreparedStatement lookup =
            sql.prepareStatement(
                Lookups.ofLineItems("tpch." + TABLE, LookupBytes.KEY, keys).sql())) {
      SpeedLake.execute(sql, "CREATE SCHEMA tpch");
      create(lake, sql, TABLE);
      insert(lake, sql, 0, APPENDS);
      SpeedLake.execute(sql, sortAll(TABLE, ""));
      long sorted = lake.table(TABLE).currentSnapshot().snapshotId();
      for (int done = 1; done <= APPENDS; done++) {
        insert(lake, sql, APPENDS + done - 1, APPENDS + done);
        double before = CpuTime.seconds(ProcessHandle.current(), others);
        lake.gateway().agent().runOnce();
        cpu += CpuTime.seconds(ProcessHandle.current(), others) - before;
        for (int i = 0; i < LOOKUPS; i++) {
          lookup.setLong(1, 1 + random.nextLong(keys));
          lookup.executeQuery().close();
        }
        read.add(lookups.of(lake.table(TABLE)));
        if (done % SPARK_EVERY == 0) {
          System.out.printf(
              "  after %3d appends: %3d files, lookups of %s, %.1f s of CPU%n",
              done,
              StoreLake.files(lake.table(TABLE)).size(),
              Amounts.size(Math.round(read.get(done - 1))),
              cpu);
        }
        if (done % FRESH_EVERY == FRESH_EVERY / 2) {
          Table copy = create(lake, sql, "fresh" + done);
          append(copy, StoreLake.files(lake.table(TABLE)));
          SpeedLake.execute(sql, sortAll("fresh" + done, ""));
          freshBytes = lookups.of(lake.table("fresh" + done));
          System.out.printf(
              "  freshly sorted: lookups of %s%n", Amounts.size(Math.round(freshBytes)));
        } else if (done % FRESH_EVERY == 0) {
          double fresh = freshBytes;
          read.subList(done - FRESH_EVERY, done).forEach(bytes -> ratios.add(bytes / fresh));
        }
      }
      requireSameRows(sql);
      boolean met = Target.atMost(3, mean(ratios), "mean bytes of a lookup, over a fresh sort's");
      System.out.printf("  at worst %.2fx%n", Collections.max(ratios));
      met &=
          Target.atMost(4, rewritten(lake.table(TABLE), sorted), "bytes rewritten, over appended");
      return (alone
              || Target.atMost(0.1, cpu / sparksCpu(lake, sql, sparks), "CPU time, over Spark's"))
          && met;
    }
  }

  private static double mean(List<Double> values) {
    return values.stream().mapToDouble(value -> value).average().orElseThrow();
  }

  private long parts() {
    return Math.max(1, 2 * APPENDS * rows / ROWS_PER_PART);
  }

  private static Table create(LineItemLake lake, Connection sql, String name) throws SQLException {
    SpeedLake.execute(sql, "CREATE TABLE tpch." + name + " AS " + ITEMS.formatted(1, 1, 0));
    lake.table(name).replaceSortOrder().asc(LookupBytes.KEY).commit();
    return lake.table(name);
  }

  private static void append(Table table, List<DataFile> files) {
    AppendFiles append = table.newAppend();
    files.forEach(append::appendFile);
    append.commit();
  }

  /** Inserts some of the 200 shares of the rows. */
  private void insert(LineItemLake lake, Connection sql, int from, int to) throws SQLException {
    SpeedLake.execute(
        sql,
        "INSERT INTO tpch." + TABLE + " " + ITEMS.formatted(parts(), from * rows, to * rows - 1));
    Table table = lake.table(TABLE);
    arrivals.add(
        Lists.newArrayList(
            SnapshotChanges.builderFor(table)
                .snapshot(table.currentSnapshot())
                .build()
                .addedDataFiles()));
  }

  private static String sortAll(String table, String options) {
    return "CALL system.rewrite_data_files(table => 'tpch.%s', strategy => 'sort', options => map('rewrite-all', 'true'%s))"
        .formatted(table, options);
  }

  private void requireSameRows(Connection sql) throws SQLException {
    long all = 2 * APPENDS * rows;
    try (Statement statement = sql.createStatement();
        ResultSet found =
            statement.executeQuery(
                "SELECT count(*), sum(4 * l_orderkey + l_linenumber) FROM tpch." + TABLE)) {
      Expect.that(
          found.next() && found.getLong(1) == all && found.getLong(2) == all * (all - 1) / 2,
          "the table has other rows than were inserted");
    }
  }

  private static double rewritten(Table table, long since) {
    Map<String, List<Snapshot>> commits =
        Streams.stream(
                SnapshotUtil.ancestorsBetween(table, table.currentSnapshot().snapshotId(), since))
            .collect(groupingBy(Snapshot::operation));
    List<Snapshot> appends = commits.getOrDefault(DataOperations.APPEND, List.of());
    Expect.that(appends.size() == APPENDS, "snapshots have expired");
    List<Snapshot> rewrites = commits.getOrDefault(DataOperations.REPLACE, List.of());
    long appended = Tables.count(appends, SnapshotSummary.ADDED_FILE_SIZE_PROP);
    long rewritten = Tables.count(rewrites, SnapshotSummary.REMOVED_FILE_SIZE_PROP);
    System.out.printf(
        "  %s rows and %s appended; %s rewritten in %d commits%n",
        Tables.count(appends, SnapshotSummary.ADDED_RECORDS_PROP),
        Amounts.size(appended),
        Amounts.size(rewritten),
        rewrites.size());
    return (double) rewritten / (double) appended;
  }

  /** Its start and the sort of the first half are not counted, as the gateway's are not. */
  private double sparksCpu(LineItemLake lake, Connection sql, Sparks sparks)
      throws IOException, SQLException {
    String sort = sortAll("sparks", ", 'target-file-size-bytes', '" + (32 << 20) + "'");
    append(create(lake, sql, "sparks"), arrivals.get(0));
    try (SparkProcess spark = sparks.start()) {
      spark.run(sort);
      double before = spark.cpuSeconds();
      for (int done = 0; done < APPENDS; done += SPARK_EVERY) {
        append(
            lake.table("sparks"),
            arrivals.subList(1 + done, 1 + done + SPARK_EVERY).stream()
                .flatMap(List::stream)
                .toList());
        spark.run(sort);
        Snapshot last = lake.table("sparks").currentSnapshot();
        Expect.that(
            Tables.count(List.of(last), SnapshotSummary.ADDED_RECORDS_PROP)
                == Tables.count(List.of(last), SnapshotSummary.TOTAL_RECORDS_PROP),
            "Spark has not sorted every row");
      }
      double seconds = spark.cpuSeconds() - before;
      System.out.printf("  Spark took %.1f s of CPU%n", seconds);
      return seconds;
    }
  }
}
