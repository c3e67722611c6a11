package io.lakegate.loadtest;

import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.lake.Lakehouse;
import io.lakegate.server.config.ConfigFile;
import io.lakegate.server.demo.TpchLoader;
import io.lakegate.server.wiring.Gateway;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;

/** A gateway in this process, over fragmented TPC-H line items that a later run can use again. */
final class LineItemLake implements AutoCloseable {
  private static final String CONFIG =
      """
      listen: {postgres: 0, admin: 0}
      users: {bench: {password: bench, admin: true}}
      """;

  private final Path folder;
  private final Gateway gateway;

  LineItemLake(Path folder, String yaml) {
    this.folder = folder;
    this.gateway = Gateway.start(ConfigFile.parse(CONFIG + yaml, folder).config());
  }

  /** Makes {@code tpch.lineitem}, unless it is there. */
  void load(double scale, int files) {
    if (gateway.lakehouse().load(TpchLoader.name("lineitem")).isEmpty()) {
      try (TpchLoader loader = new TpchLoader(gateway.lakehouse(), folder, scale)) {
        loader.loadLineItems(files, done -> {});
      }
    }
  }

  Gateway gateway() {
    return gateway;
  }

  Path catalogFolder() {
    return folder.resolve("data/catalogs/lake");
  }

  Connection connect() throws SQLException {
    return connect("lakegate");
  }

  Connection connect(String endpoint) throws SQLException {
    return DriverManager.getConnection(gateway.jdbcUrl(endpoint), "bench", "bench");
  }

  /** The latest state, whoever wrote it. */
  Table table(String name) {
    gateway.lakehouse().refresh(TpchLoader.name(name));
    return gateway.lakehouse().load(TpchLoader.name(name)).orElseThrow();
  }

  /** Names a new table over the files of the line items. */
  String twin() throws IOException {
    String name = "copy_" + UUID.randomUUID().toString().substring(0, 8);
    twin(gateway.lakehouse(), "lineitem", name);
    return name;
  }

  /** Makes a second table over the very same files, which a rewrite never deletes. */
  static void twin(Lakehouse lakehouse, String original, String copy) throws IOException {
    TableName source = TpchLoader.name(original);
    TableName target = TpchLoader.name(copy);
    TableSchema schema = lakehouse.view().table(TableRef.of(source)).orElseThrow();
    lakehouse.createTable(new TableDefinition(target, schema, List.of(), Map.of()), false);
    AppendFiles append = lakehouse.load(target).orElseThrow().newAppend();
    try (CloseableIterable<FileScanTask> tasks =
        lakehouse.load(source).orElseThrow().newScan().includeColumnStats().planFiles()) {
      tasks.forEach(task -> append.appendFile(task.file()));
    }
    append.commit();
  }

  @Override
  public void close() {
    gateway.close();
  }
}
