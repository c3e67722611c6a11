package io.lakegate.loadtest;

import io.lakegate.server.demo.Lookups;
import io.trino.tpch.PartGenerator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The contenders take turns on each key, so that all meet the same load on the machine. */
@Command(name = "lookup", description = "A prepared lookup, beside the same scan on bare DuckDB.")
final class LookupBenchmark implements Callable<Integer> {
  private static final double TARGET = 1.25;
  private static final String KEY = "l_partkey";

  @Mixin private SpeedLake.Options options = new SpeedLake.Options();

  @Option(names = "--lookups", description = "Timed ones. Default: ${DEFAULT-VALUE}")
  private int count = 2000;

  @Option(names = "--warm-up", description = "Untimed ones. Default: ${DEFAULT-VALUE}")
  private int warmUp = 8000;

  static Lookups lookups(SpeedLake lake, String table) {
    return Lookups.ofLineItems(table, KEY, Math.round(PartGenerator.SCALE_BASE * lake.scale()));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Latencies prepared = new Latencies("Lakegate, prepared");
    Latencies firstSeen = new Latencies("Lakegate, a new statement each time");
    Latencies bare = new Latencies("DuckDB, given the right file");
    try (SpeedLake lake = options.open("");
        Connection gateway = lake.connectUncached();
        Connection duckDb = SpeedLake.bareDuckDb();
        Statement unprepared = gateway.createStatement();
        Statement direct = duckDb.createStatement();
        PreparedStatement lookup =
            gateway.prepareStatement(lookups(lake, SpeedLake.BY_PART).sql())) {
      List<FileScanTask> files = lake.files(SpeedLake.BY_PART);
      NestedField column = lake.lake().table(SpeedLake.BY_PART).schema().findField(KEY);
      long keys = lookups(lake, SpeedLake.BY_PART).keys();
      Random random = new Random(42);
      for (int i = -warmUp; i < count; i++) {
        if (i == 0) {
          List.of(prepared, firstSeen, bare).forEach(Latencies::reset);
        }
        long key = 1 + random.nextLong(keys);
        String scan = SpeedLake.readParquet(holding(files, column, key));
        String onDuckDb = withKey(lookups(lake, scan), key);
        String fresh = withKey(lookups(lake, SpeedLake.BY_PART + " AS t" + (i + warmUp)), key);
        lookup.setLong(1, key);

        long answer = prepared.time(lookup::executeQuery);
        Latencies.requireSame(answer, bare.time(() -> direct.executeQuery(onDuckDb)));
        if (i % 4 == 0) {
          Latencies.requireSame(answer, firstSeen.time(() -> unprepared.executeQuery(fresh)));
        }
      }
    }
    List.of(prepared, firstSeen, bare).forEach(Latencies::print);
    return Target.atMost(TARGET, prepared.median() / bare.median(), "Prepared over DuckDB") ? 0 : 1;
  }

  private static String withKey(Lookups lookups, long key) {
    return lookups.sql().replace("= ?", "= " + key);
  }

  private static List<FileScanTask> holding(
      List<FileScanTask> files, NestedField column, long key) {
    return files.stream()
        .filter(task -> bound(task.file().lowerBounds(), column) <= key)
        .filter(task -> bound(task.file().upperBounds(), column) >= key)
        .toList();
  }

  private static long bound(Map<Integer, ByteBuffer> bounds, NestedField column) {
    Number value = Conversions.fromByteBuffer(column.type(), bounds.get(column.fieldId()));
    return value.longValue();
  }
}
