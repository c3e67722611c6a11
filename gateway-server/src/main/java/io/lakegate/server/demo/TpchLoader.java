package io.lakegate.server.demo;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.query.Caller;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.Column;
import io.lakegate.engine.Engine;
import io.lakegate.engine.duckdb.DuckDbEngine;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes TPC-H tables as a streaming job would: in arrival order, one small file a commit. */
public final class TpchLoader implements AutoCloseable {
  public static final SchemaName SCHEMA = new SchemaName("lake", "tpch");

  private static final Caller CALLER = new Caller("tpch", "", "", "");
  private static final long MEMORY = 1L << 30;

  /** The most that a table other than the stream of line items puts in one file. */
  private static final double SCALE_PER_FILE = 0.1;

  private final Lakehouse lakehouse;
  private final double scale;
  private final Engine writer;

  public TpchLoader(Lakehouse lakehouse, Path dataDir, double scale) {
    this.lakehouse = lakehouse;
    this.scale = scale;
    this.writer =
        new DuckDbEngine(
            "tpch",
            new DuckDbConfig(
                MEMORY, 1, dataDir.resolve("spill/tpch"), 0, lakehouse.localFolders()));
    lakehouse.createSchema(SCHEMA, true);
  }

  public static TableName name(String table) {
    return new TableName(SCHEMA.catalog(), SCHEMA.name(), table);
  }

  /** Creates the seven tables other than {@code lineitem}. */
  public void loadOtherTables() {
    for (TpchTable<?> table : TpchTable.getTables()) {
      if (table != TpchTable.LINE_ITEM) {
        load(table, (int) Math.ceil(scale / SCALE_PER_FILE), done -> {});
      }
    }
  }

  /**
   * Creates {@code lineitem}.
   *
   * @param progress told the number of files so far, by one thread at a time
   */
  public void loadLineItems(int files, IntConsumer progress) {
    load(TpchTable.LINE_ITEM, files, progress);
  }

  private void load(TpchTable<?> table, int files, IntConsumer progress) {
    TableName name = name(table.getTableName());
    TableSchema schema = TpchTables.schema(table);
    lakehouse.createTable(new TableDefinition(name, schema, List.of(), Map.of()), false);
    int[] done = {0};
    IntStream.rangeClosed(1, files)
        .parallel()
        .forEach(
            part -> {
              append(name, schema, () -> TpchTables.rows(table, scale, part, files));
              synchronized (done) {
                progress.accept(++done[0]);
              }
            });
  }

  private void append(
      TableName name, TableSchema schema, Supplier<Stream<List<@Nullable Object>>> rows) {
    List<TableColumn> columns = schema.columns();
    TableScan scan =
        new TableScan(TableRef.of(name), columns, ScanFilter.ALL, Set.of(), Set.of(), Set.of());
    String select =
        columns.stream()
            .map(column -> TableScan.columnAlias(column.id()) + " AS c" + column.id())
            .collect(joining(", ", "SELECT ", " FROM "));
    EngineQuery query =
        new EngineQuery(
            name.toString(),
            CALLER,
            new EngineSql(List.of(select, ""), List.of(0)),
            List.of(new RowScan(scan, rows)),
            columns.stream().map(column -> new Column(column.name(), column.type())).toList());
    writer.write(query, lakehouse.view().appendTo(name), new Cancellation());
  }

  @Override
  public void close() {
    writer.close();
  }
}
