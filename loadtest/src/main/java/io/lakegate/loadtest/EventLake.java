package io.lakegate.loadtest;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.CompactorLimits;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.WriteOptions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;

/**
 * One set of small files of events, any number of tables over them, and layouts to write them in.
 */
final class EventLake {
  private static final int FILE_ROWS = 10_240;
  private static final List<Integer> ROW_GROUPS = List.of(4096, 16_384);

  private final String prefix;
  private final Lakehouse lake;
  private final Connection connection;
  private final Compactor compactor;
  private final List<DataFile> fragments;
  private final Table first;
  private int tables;

  EventLake(Lakehouse lake, Connection connection, Path folder, String prefix, long rows)
      throws SQLException {
    this.prefix = prefix;
    this.lake = lake;
    this.connection = connection;
    this.compactor =
        new Compactor(lake, CompactorLimits.DEFAULT, folder.resolve("benchmark-spill"));
    this.first = load(createEmpty());
    WriteOptions small = new WriteOptions(1, FILE_ROWS, SortOrder.unsorted());
    this.fragments =
        compactor.withSession(
            new Cancellation(),
            session -> DataFileWriter.write(session, first, EventQueries.rows(rows), small));
  }

  /** The name of a new table over the small files. */
  String newTable() throws SQLException {
    String name = createEmpty();
    AppendFiles append = load(name).newAppend();
    fragments.forEach(append::appendFile);
    lake.commitInTurn(fullName(name), append::commit);
    return name;
  }

  Table load(String name) {
    return lake.load(fullName(name)).orElseThrow();
  }

  List<DataFile> files(String name) {
    return TableFiles.read(load(name)).partitions().get(0).files();
  }

  /** The name of a new table that the compactor has rewritten in a layout. */
  String write(TableLayout layout) throws SQLException {
    String name = newTable();
    TableFiles start = TableFiles.read(load(name));
    PartitionFiles all = start.partitions().get(0);
    FileGroup group = new FileGroup(all, new RewritePlanner(start, layout, null, 2).layout(all));
    compactor.rewrite(
        fullName(name),
        load(name),
        new RewritePlan(start, layout, List.of(group)),
        new Cancellation());
    return name;
  }

  /** For a table from {@link #write}, to free the disk. */
  void deleteFiles(String name) {
    files(name).forEach(file -> first.io().deleteFile(file.location()));
  }

  TableLayout sortedBy(List<String> columns) {
    SortOrder.Builder order = SortOrder.builderFor(first.schema());
    columns.forEach(column -> order.asc(column, NullOrder.NULLS_LAST));
    return TableLayout.of(order.build());
  }

  /**
   * Every order over one or two columns, in each size of row group, with each useful Bloom filter.
   */
  List<TableLayout> candidates(List<String> columns, Set<String> lookedUp) {
    List<TableLayout> orders = new ArrayList<>(List.of(TableLayout.ARRIVAL));
    for (String a : columns) {
      orders.add(sortedBy(List.of(a)));
      for (String b : columns) {
        if (!a.equals(b)) {
          orders.add(sortedBy(List.of(a, b)));
          Stream.of(Curve.Kind.values())
              .forEach(kind -> orders.add(TableLayout.of(new Curve(kind, List.of(id(a), id(b))))));
        }
      }
    }
    List<TableLayout> all = new ArrayList<>();
    for (TableLayout order : orders) {
      for (int rows : ROW_GROUPS) {
        all.add(order.withRowGroupRows(rows));
        for (String column : lookedUp) {
          if (order.curve() != null || order.keyColumns().indexOf(id(column)) != 0) {
            all.add(order.withRowGroupRows(rows).withBloomColumns(Set.of(id(column))));
          }
        }
      }
    }
    return all;
  }

  private int id(String column) {
    return first.schema().findField(column).fieldId();
  }

  private String createEmpty() throws SQLException {
    String name = prefix + tables++;
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE " + name + " (" + EventQueries.COLUMNS + ")");
    }
    return name;
  }

  private static TableName fullName(String name) {
    return new TableName("lake", "public", name);
  }
}
