package io.lakegate.loadtest;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.query.Amounts;
import io.lakegate.server.demo.Lookups;
import io.lakegate.server.demo.Resort;
import io.trino.tpch.PartGenerator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;

/** The rows of {@link StoreBenchmark} in which tables are rewritten. */
final class StoreRewrites {
  private static final int CACHES_PER_TABLE = 10;
  private static final int TRAINING_LOOKUPS = 30;
  private static final Duration PATIENCE = Duration.ofMinutes(30);
  private static final String DIGEST =
      "SELECT count(*), sum(id * amount), sum(store * ascii(a) + ascii(b) * ascii(c)) FROM events";

  /** The agent waits for all of the lookups that it is to learn from. */
  private static final String AGENT =
      """
      maintenance:
        mode: adaptive
        interval: 1s
        quiet-for: 0s
        policies: {"*": {min-reads: %d, compact-cold: false, statistics: false}}
      """
          .formatted(TRAINING_LOOKUPS);

  private final StoreLake lake;
  private final int rounds;

  StoreRewrites(StoreLake lake, int rounds) {
    this.lake = lake;
    this.rounds = rounds;
  }

  /** The gateway has a cache of the default size, and gives the answers to expect. */
  boolean largerThanCache(Connection gateway) throws IOException, SQLException {
    String schema = lake.fresh(List.of(StoreTables.EVENTS));
    long size =
        StoreLake.files(lake.table(schema, StoreTables.EVENTS)).stream()
            .mapToLong(DataFile::fileSizeInBytes)
            .sum();
    long cache = Math.max(1 << 20, size / CACHES_PER_TABLE);
    long spill = 3 * size;
    String settings =
        """
        file-cache: {size: %d B}
        engines: {local: {max-spill: %d B}}
        maintenance: {compactor: {max-spill: %d B}}
        """;
    Path home = lake.home();
    try (LineItemLake small = lake.gateway(home, settings.formatted(cache, spill, spill));
        Connection connection = small.connect();
        DiskWatch cached = new DiskWatch(home.resolve("data/file-cache"));
        DiskWatch spilled = new DiskWatch(home.resolve("data/spill"))) {
      SpeedLake.execute(gateway, "SET search_path = " + schema);
      SpeedLake.execute(connection, "SET search_path = " + schema);
      StoreRun digest = StoreRun.of(lake.relay(), gateway, DIGEST);
      StoreRun scan = StoreRun.of(lake.relay(), connection, DIGEST);
      scan.requireSameRows(digest, DIGEST);
      StoreRun sort = StoreRun.of(lake.relay(), connection, sortByText(schema, 2 * cache));
      StoreRun.of(lake.relay(), connection, DIGEST).requireSameRows(digest, DIGEST);
      requireSorted(lake.table(schema, StoreTables.EVENTS));
      System.out.printf(
          "  a table of %s and a cache of %s%n  %-12s Lakegate %s%n  %-12s Lakegate %s%n",
          Amounts.size(size), Amounts.size(cache), "scan", scan, "sort", sort);
      boolean met = Target.atMost(1, (double) cached.peak() / cache, "cache used, over its size");
      return Target.atMost(1, (double) spilled.peak() / spill, "spill used, over max-spill") && met;
    }
  }

  private static String sortByText(String schema, long fileSize) {
    return """
        CALL system.rewrite_data_files(table => '%s.events', strategy => 'sort', sort_order => 'a',
          options => map('rewrite-all', 'true', 'target-file-size-bytes', '%d'))
        """
        .formatted(schema, fileSize);
  }

  private static void requireSorted(Table table) throws IOException {
    int key = table.schema().findField("a").fieldId();
    List<DataFile> files = StoreLake.files(table);
    files.sort(Comparator.comparing(file -> file.lowerBounds().get(key)));
    Expect.that(files.size() > 1, "the sort wrote one file");
    for (int i = 1; i < files.size(); i++) {
      ByteBuffer end = requireNonNull(files.get(i - 1).upperBounds().get(key));
      Expect.that(
          end.compareTo(files.get(i).lowerBounds().get(key)) <= 0, "the sorted files overlap");
    }
  }

  /** The agent has a gateway of its own, so that it takes no interest in the fresh tables. */
  boolean resort(Connection gateway, double scale)
      throws IOException, SQLException, InterruptedException {
    long keys = Math.round(PartGenerator.SCALE_BASE * scale);
    lake.create("tpch", "lineitem", StoreTables.FRAGMENTS);
    List<StoreRun> before = coldLookups(gateway, keys);
    try (LineItemLake tended = lake.gateway(lake.home(), AGENT);
        Connection connection = tended.connect()) {
      Instant start = Instant.now();
      Lookups.ofLineItems("tpch.lineitem", "l_partkey", keys).run(connection, TRAINING_LOOKUPS);
      Resort resort = Resort.await(connection, "lineitem", start, PATIENCE);
      System.out.printf(
          "  the agent sorted by %s in %.1f s: %d files became %d%n",
          resort.sortKey(), resort.seconds(), resort.filesBefore(), resort.filesAfter());
    }
    List<StoreRun> after = coldLookups(gateway, keys);
    for (int i = 0; i < before.size(); i++) {
      after.get(i).requireSameRows(before.get(i), "a lookup after the re-sort");
    }
    StoreRun slow = StoreRun.median(before.subList(rounds, before.size()));
    StoreRun fast = StoreRun.median(after.subList(rounds, after.size()));
    System.out.printf("  %-12s Lakegate %s%n  %-12s Lakegate %s%n", "before", slow, "after", fast);
    return Target.atLeast(10, slow.millis() / fast.millis(), "cold lookup, gain by the re-sort");
  }

  private List<StoreRun> coldLookups(Connection connection, long keys)
      throws IOException, SQLException {
    Random random = new Random(1);
    List<StoreRun> runs = new ArrayList<>();
    for (int i = 0; i < 3 * rounds; i++) {
      String schema = lake.fresh(lake.table("tpch", "lineitem"), "copy");
      String sql =
          Lookups.ofLineItems(schema + ".copy", "l_partkey", keys)
              .sql()
              .replace("?", Long.toString(1 + random.nextLong(keys)));
      runs.add(StoreRun.of(lake.relay(), connection, sql + " ORDER BY 1, 2, 3, 4"));
    }
    return runs;
  }
}
