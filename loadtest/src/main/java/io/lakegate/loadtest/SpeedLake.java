package io.lakegate.loadtest;

import static java.util.stream.Collectors.joining;

import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.server.demo.TpchLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The tables of the speed benchmarks: all of TPC-H, and its line items again, sorted by part. */
final class SpeedLake implements AutoCloseable {
  static final String BY_PART = "by_part";

  private static final int FILES_AT_SCALE_ONE = 12;

  private final @Nullable ScratchFolder scratch;
  private final Path folder;
  private final double scale;
  private final LineItemLake lake;

  /** The options that the benchmarks share. */
  static final class Options {
    @Option(names = "--lake", description = "A folder that keeps the tables for later runs.")
    private @Nullable Path folder;

    @Option(names = "--scale", description = "TPC-H's scale factor. Default: ${DEFAULT-VALUE}")
    private double scale;

    Options() {
      this(1);
    }

    Options(double usualScale) {
      scale = usualScale;
    }

    /** Starts a gateway, and makes the tables unless an earlier run has. */
    SpeedLake open(String yaml) throws IOException, SQLException {
      System.out.printf(
          "TPC-H at scale %s; Java %s on %d cores%n",
          scale, Runtime.version(), Runtime.getRuntime().availableProcessors());
      SpeedLake lake = new SpeedLake(folder, scale, yaml);
      try {
        lake.load();
        return lake;
      } catch (IOException | SQLException | RuntimeException e) {
        lake.close();
        throw e;
      }
    }
  }

  private SpeedLake(@Nullable Path kept, double scale, String yaml) throws IOException {
    if (kept == null) {
      this.scratch = ScratchFolder.create();
      this.folder = scratch.path();
    } else {
      this.scratch = null;
      this.folder = Files.createDirectories(kept.resolve("scale-" + scale).toAbsolutePath());
    }
    this.scale = scale;
    this.lake = new LineItemLake(folder, yaml);
  }

  private void load() throws IOException, SQLException {
    Path finished = folder.resolve("finished");
    if (Files.exists(finished)) {
      return;
    }
    if (lake.gateway().lakehouse().load(TpchLoader.name("customer")).isPresent()) {
      throw new IllegalStateException(
          "An earlier run left its tables unfinished: remove " + folder);
    }
    try (TpchLoader loader = new TpchLoader(lake.gateway().lakehouse(), folder, scale)) {
      loader.loadOtherTables();
      loader.loadLineItems((int) Math.ceil(scale * FILES_AT_SCALE_ONE), done -> {});
    }
    LineItemLake.twin(lake.gateway().lakehouse(), "lineitem", BY_PART);
    try (Connection connection = lake.connect()) {
      sortByPart(connection, BY_PART);
    }
    Files.createFile(finished);
  }

  private static void sortByPart(Connection connection, String table) throws SQLException {
    execute(
        connection,
        "CALL system.rewrite_data_files(table => 'tpch.%s', strategy => 'sort', sort_order => 'l_partkey', options => map('rewrite-all', 'true'))"
            .formatted(table));
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  LineItemLake lake() {
    return lake;
  }

  Path folder() {
    return folder;
  }

  double scale() {
    return scale;
  }

  /** A session that neither reads nor fills the result cache. */
  Connection connectUncached() throws SQLException {
    Connection connection = lake.connect();
    execute(connection, "SET lakegate.cache = off");
    execute(connection, "SET search_path = tpch");
    return connection;
  }

  /** A DuckDB of its own in this process, which keeps Parquet footers as the gateway's does. */
  static Connection bareDuckDb() throws SQLException {
    Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
    execute(duckDb, "SET autoinstall_known_extensions = false");
    execute(duckDb, "SET parquet_metadata_cache = true");
    return duckDb;
  }

  List<FileScanTask> files(String table) throws IOException {
    List<FileScanTask> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        lake.table(table).newScan().includeColumnStats().planFiles()) {
      tasks.forEach(files::add);
    }
    return files;
  }

  /** DuckDB's SQL for the rows of the files. */
  static String readParquet(List<FileScanTask> files) {
    return files.stream()
        .map(task -> LocalFiles.localPath(task.file().location()).orElseThrow().toString())
        .map(path -> "'" + path.replace("'", "''") + "'")
        .collect(joining(", ", "read_parquet([", "])"));
  }

  @Override
  public void close() throws IOException {
    lake.close();
    if (scratch != null) {
      scratch.close();
    }
  }
}
