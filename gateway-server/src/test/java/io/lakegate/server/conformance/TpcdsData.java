package io.lakegate.server.conformance;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.query.Caller;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.duckdb.DuckDbEngine;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.server.TestGateway;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** TPC-DS at scale 0.01, loaded alike into a lake and into PostgreSQL, if there is one. */
final class TpcdsData {
  /** This table has two million rows at every scale, so it is cut down and its keys are folded. */
  private static final int DEMOGRAPHICS = 7000;

  private TpcdsData() {}

  static void load(
      Lakehouse lakehouse, Path spill, Connection gateway, @Nullable Connection postgres)
      throws Exception {
    try (DuckDbEngine writer =
        new DuckDbEngine(
            "tpcds", new DuckDbConfig(1L << 30, 1, spill, 0, lakehouse.localFolders()))) {
      for (Table table : Table.getBaseTables()) {
        if (table != Table.DBGEN_VERSION) {
          String create =
              Stream.of(table.getColumns())
                  .map(column -> column.getName() + " " + type(column.getType()))
                  .collect(joining(", ", "CREATE TABLE " + table.getName() + " (", ")"));
          TestGateway.execute(gateway, create);

          List<List<String>> rows = rows(table);
          append(lakehouse, writer, new TableName("lake", "public", table.getName()), rows);
          if (postgres != null) {
            copy(postgres, create, table.getName(), rows);
          }
        }
      }
    }
  }

  private static void copy(
      Connection postgres, String create, String table, List<List<String>> rows) throws Exception {
    TestGateway.execute(postgres, create);
    String text =
        rows.stream()
            .map(
                row -> row.stream().map(cell -> cell == null ? "\\N" : cell).collect(joining("\t")))
            .collect(joining("\n"));
    postgres
        .unwrap(PGConnection.class)
        .getCopyAPI()
        .copyIn("COPY " + table + " FROM STDIN", new StringReader(text));
    TestGateway.execute(postgres, "ANALYZE " + table);
  }

  private static String type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "bigint";
      case DECIMAL ->
          "numeric("
              + type.getPrecision().orElseThrow()
              + ", "
              + type.getScale().orElseThrow()
              + ")";
      case CHAR, VARCHAR -> type.getBase() + "(" + type.getPrecision().orElseThrow() + ")";
      default -> type.getBase().name();
    };
  }

  private static List<List<String>> rows(Table table) {
    List<List<String>> rows = new ArrayList<>();
    for (List<List<String>> family :
        Results.constructResults(
            table, Session.getDefaultSession().withScale(0.01).withTable(table))) {
      if (table == Table.CUSTOMER_DEMOGRAPHICS && rows.size() == DEMOGRAPHICS) {
        break;
      }
      List<String> row = new ArrayList<>(family.get(0));
      for (int i = 0; i < row.size(); i++) {
        if (row.get(i) != null && table.getColumns()[i].getName().endsWith("cdemo_sk")) {
          row.set(i, String.valueOf(Long.parseLong(row.get(i)) % DEMOGRAPHICS + 1));
        }
      }
      rows.add(row);
    }
    return rows;
  }

  private static void append(
      Lakehouse lakehouse, DuckDbEngine writer, TableName name, List<List<String>> rows) {
    List<TableColumn> columns = lakehouse.view().table(TableRef.of(name)).orElseThrow().columns();
    RowScan scan =
        new RowScan(
            new TableScan(TableRef.of(name), columns, ScanFilter.ALL, Set.of(), Set.of(), Set.of()),
            () ->
                rows.stream()
                    .map(
                        row ->
                            IntStream.range(0, columns.size())
                                .mapToObj(i -> value(row.get(i), columns.get(i).type()))
                                .toList()));
    String select =
        columns.stream()
            .map(column -> TableScan.columnAlias(column.id()) + " AS c" + column.id())
            .collect(joining(", ", "SELECT ", " FROM "));
    EngineQuery query =
        new EngineQuery(
            "tpcds",
            new Caller("tpcds", "", "", ""),
            new EngineSql(List.of(select, ""), List.of(0)),
            List.of(scan),
            columns.stream().map(column -> new Column(column.name(), column.type())).toList());
    writer.write(query, lakehouse.view().appendTo(name), new Cancellation());
  }

  private static Object value(String text, DataType type) {
    if (text == null) {
      return null;
    }
    return switch (type.kind()) {
      case INTEGER, BIGINT -> Long.valueOf(text);
      case NUMERIC -> new BigDecimal(text).setScale(type.scale());
      case DATE -> LocalDate.parse(text);
      case CHAR -> text + " ".repeat(type.precision() - text.length());
      default -> text;
    };
  }
}
