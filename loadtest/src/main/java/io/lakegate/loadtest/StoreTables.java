package io.lakegate.loadtest;

import io.lakegate.lake.catalog.EmbeddedCatalog;
import io.lakegate.server.demo.TpchLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;

/** The tables of {@link StoreBenchmark} on the local disk. Each is made when it is first needed. */
final class StoreTables implements AutoCloseable {
  /** One large file, in the order of its ids. */
  static final String EVENTS = "events";

  /** TPC-H's line items in many small files. */
  static final String FRAGMENTS = "fragments";

  private static final int EVENTS_AT_SCALE_ONE = 5_000_000;
  private static final int FRAGMENTS_AT_SCALE_ONE = 600;
  private static final int LINE_ITEM_FILES_AT_SCALE_ONE = 12;
  private static final String CREATE_EVENTS =
      """
      CREATE TABLE tpch.events AS
      SELECT g::bigint AS id, g %% 10 AS store, (g::bigint * 7919 %% 1000)::int AS amount,
        md5(g::text) AS a, md5('b' || g) AS b, md5('c' || g) AS c
      FROM generate_series(1, %d) g
      """;

  private final Path folder;
  private final double scale;
  private final Map<String, EmbeddedCatalog> catalogs = new HashMap<>();

  StoreTables(Path kept, double scale) {
    this.folder = kept.resolve("store-" + scale).toAbsolutePath();
    this.scale = scale;
  }

  long events() {
    return Math.round(EVENTS_AT_SCALE_ONE * scale);
  }

  /** One of TPC-H's tables, {@link #EVENTS} or {@link #FRAGMENTS}. */
  Table load(String name) throws IOException, SQLException {
    String set = name.equals(EVENTS) || name.equals(FRAGMENTS) ? name : "tpch";
    if (!catalogs.containsKey(set)) {
      make(set);
      Path catalog = catalogFolder(set);
      catalogs.put(
          set,
          new EmbeddedCatalog("lake", catalog.resolve("catalog.db"), catalog.resolve("warehouse")));
    }
    return catalogs
        .get(set)
        .tables()
        .loadTable(TableIdentifier.of("tpch", name.equals(FRAGMENTS) ? "lineitem" : name));
  }

  Path catalogFolder(String set) {
    return folder.resolve(set).resolve("data/catalogs/lake");
  }

  private void make(String set) throws IOException, SQLException {
    Path home = folder.resolve(set);
    Path finished = home.resolve("finished");
    if (Files.exists(finished)) {
      return;
    }
    Expect.that(!Files.exists(home), "An earlier run left its tables unfinished: remove %s", home);
    System.out.printf("Making %s%n", set);
    try (LineItemLake lake = new LineItemLake(Files.createDirectories(home), "");
        TpchLoader loader = new TpchLoader(lake.gateway().lakehouse(), home, scale);
        Connection connection = lake.connect()) {
      switch (set) {
        case EVENTS -> SpeedLake.execute(connection, CREATE_EVENTS.formatted(events()));
        case FRAGMENTS ->
            loader.loadLineItems((int) Math.ceil(scale * FRAGMENTS_AT_SCALE_ONE), done -> {});
        default -> {
          loader.loadOtherTables();
          loader.loadLineItems((int) Math.ceil(scale * LINE_ITEM_FILES_AT_SCALE_ONE), done -> {});
        }
      }
    }
    Files.createFile(finished);
  }

  @Override
  public void close() {
    catalogs.values().forEach(EmbeddedCatalog::close);
  }
}
