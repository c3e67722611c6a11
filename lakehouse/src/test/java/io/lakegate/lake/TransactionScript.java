package io.lakegate.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.scan.FileScan;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.types.Types;

/** Changes of every kind, on files that are only names, and a way to print what they leave. */
record TransactionScript(SchemaName schema, boolean withViews) {
  TableName name(String table) {
    return new TableName(schema.catalog(), schema.name(), table);
  }

  void create(LakeView lake, String table, String file) {
    TableSchema columns =
        new TableSchema(List.of(new TableColumn(1, "id", DataType.INTEGER, false)));
    lake.changes()
        .createTable(new TableDefinition(name(table), columns, List.of(), Map.of()), false);
    add(lake.next(), table, file);
  }

  void add(LakeView lake, String table, String file) {
    lake.changes()
        .importFiles(
            name(table),
            List.of(
                DataFiles.builder(PartitionSpec.unpartitioned())
                    .withPath("/nowhere/" + file + ".parquet")
                    .withFileSizeInBytes(1)
                    .withRecordCount(1)
                    .build()));
  }

  private void putView(LakeView lake, String view, String sql) {
    if (withViews) {
      Schema columns = new Schema(Types.NestedField.optional(1, "n", Types.IntegerType.get()));
      lake.changes()
          .putView(
              name(view),
              new StoredView(
                  columns, Map.of("postgresql", sql), null, Namespace.of(schema.name()), Map.of()),
              true);
    }
  }

  void setUp(LakeTransaction session) {
    session.view().changes().createSchema(schema, false);
    for (String table : List.of("left", "right", "remade", "gone", "kept")) {
      create(session.view(), table, table);
    }
    putView(session.view(), "shown", "SELECT 1");
    session.commit();
  }

  List<String> before() {
    return withView(
        "shown SELECT 1",
        "gone [id] [gone]",
        "kept [id] [kept]",
        "left [id] [left]",
        "remade [id] [remade]",
        "right [id] [right]");
  }

  /** Swaps two names, replaces a table, drops one, and alters and adds to another. */
  void change(LakeTransaction session) {
    add(session.view(), "left", "more");
    session.view().changes().rename(name("left"), name("aside"));
    session.view().changes().rename(name("right"), name("left"));
    session.view().changes().rename(name("aside"), name("right"));
    session.view().changes().dropTables(List.of(name("remade"), name("gone")), false);
    create(session.view(), "remade", "fresh");
    add(session.view(), "kept", "one");
    session
        .view()
        .changes()
        .alter(
            name("kept"),
            table -> table.updateSchema().addColumn("note", Types.StringType.get()).commit());
    add(session.view(), "kept", "two");
    putView(session.view(), "shown", "SELECT 2");
  }

  List<String> after() {
    return withView(
        "shown SELECT 2",
        "kept [id, note] [kept, one, two]",
        "left [id] [right]",
        "remade [id] [fresh]",
        "right [id] [left, more]");
  }

  private List<String> withView(String view, String... tables) {
    return Stream.concat(Stream.of(tables), withViews ? Stream.of(view) : Stream.empty()).toList();
  }

  List<String> contents(LakeView lake) {
    return Stream.concat(
            lake.tables(schema).stream().map(table -> describe(lake, table)),
            lake.storedViews(schema).stream()
                .map(
                    view ->
                        view.name()
                            + " "
                            + lake.storedView(view).orElseThrow().sql().get("postgresql")))
        .toList();
  }

  static String describe(LakeView lake, TableName table) {
    TableRef ref = TableRef.of(table);
    FileScan plan =
        (FileScan)
            lake.plan(new TableScan(ref, List.of(), ScanFilter.ALL, Set.of(), Set.of(), Set.of()));
    return "%s %s %s"
        .formatted(
            table.name(),
            lake.table(ref).orElseThrow().columns().stream().map(TableColumn::name).toList(),
            plan.files().stream()
                .map(file -> file.location().replaceAll(".*/|\\..*", ""))
                .sorted()
                .toList());
  }

  /** Every kind of catalog must pass this. */
  void verify(Lakehouse lake) {
    try (LakeTransaction session = lake.newSession()) {
      session.view().changes().createSchema(schema, false);
      create(session.view(), "never", "never");
      session.rollback();
      assertThat(lake.schemas(schema.catalog())).doesNotContain(schema);

      setUp(session);
      change(session);
      assertThat(contents(session.view())).isEqualTo(after());
      assertThat(contents(lake.view())).isEqualTo(before());
      LakeView earlier = lake.view();
      session.commit();
      assertThat(contents(earlier)).isEqualTo(before());
      assertThat(contents(lake.view())).isEqualTo(after());

      add(session.view(), "left", "debit");
      add(session.view(), "right", "credit");
      session.commit();
      assertThat(contents(lake.view()))
          .contains("left [id] [debit, right]", "right [id] [credit, left, more]");

      session.view().changes().dropSchema(schema, false, true);
      session.commit();
      assertThat(lake.schemas(schema.catalog())).doesNotContain(schema);
    }
  }
}
