package io.lakegate.lake;

import static io.lakegate.lake.TestLake.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.catalog.LocalFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LakehouseTest extends LakeTest {
  private static TableDefinition definition(
      TableName name, Map<String, String> properties, DataType... types) {
    List<TableColumn> columns =
        IntStream.range(0, types.length)
            .mapToObj(i -> new TableColumn(i + 1, "c" + i, types[i], false))
            .toList();
    return new TableDefinition(name, new TableSchema(columns), List.of(), properties);
  }

  private static TableName create(TableName name, Map<String, String> properties) {
    lake.lakehouse.createTable(definition(name, properties, DataType.INTEGER), false);
    lake.insert(name, "SELECT 1");
    return name;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"it's \"x\"", "a/b", "/", "*[?]", "%", "_", "ünï😀", "S", "a\\b", "p.files"})
  void anyNameGetsItsOwnFolder(String text) {
    SchemaName schema = new SchemaName("lake", text);
    assertThat(lake.lakehouse.view().hasSchema(schema)).isFalse();
    lake.lakehouse.createSchema(schema, false);
    TableName name = create(new TableName("lake", text, "../.." + text.repeat(100)), Map.of());
    Path folder = LocalFiles.path(lake.table(name).location());

    assertThat(folder.getParent().getParent()).isEqualTo(lake.folder.resolve("warehouse"));
    assertThat(lake.rows(name)).containsExactly("1");
    assertThat(lake.lakehouse.schemas("lake")).contains(schema);
    assertThat(lake.lakehouse.tables()).contains(name);
    assertFails(ErrorCode.DUPLICATE_SCHEMA, text, () -> lake.lakehouse.createSchema(schema, false));
    assertFails(
        ErrorCode.DEPENDENT_OBJECTS_EXIST,
        text,
        () -> lake.lakehouse.dropSchema(schema, false, false));

    lake.lakehouse.dropSchema(schema, false, true);

    assertThat(folder).isNotEmptyDirectory();
    assertThat(lake.lakehouse.schemas("lake")).doesNotContain(schema).contains(TestLake.SCHEMA);
    assertThat(lake.lakehouse.view().table(TableRef.of(name))).isEmpty();
  }

  @Test
  void remembersDeclaredTypesWhileTheyFit() {
    DataType[] types = {
      DataType.SMALLINT,
      DataType.array(DataType.varchar(3)),
      DataType.character(2),
      DataType.VARCHAR,
      DataType.TEXT,
      DataType.JSON,
      DataType.JSONB,
      DataType.NUMERIC,
      DataType.numeric(38, 18),
      DataType.map(DataType.SMALLINT, DataType.struct(List.of(new Column("j", DataType.JSON))))
    };
    TableDefinition table = definition(lake.newName(), Map.of(), types);
    lake.lakehouse.createTable(table, false);
    lake.insert(table.name(), "SELECT 1, ['a'], 'b ', 'c', 'd', '1', '2', 3, 4, MAP {5: {j: '6'}}");

    assertThat(lake.lakehouse.view().table(TableRef.of(table.name()))).contains(table.schema());
    assertThat(
            lake.query(
                "SELECT typeof(f1), typeof(f10) FROM "
                    + lake.relation(table.name())
                    + " WHERE f1 = 1"))
        .containsExactly("SMALLINT|MAP(SMALLINT, STRUCT(j VARCHAR))");

    lake.table(table.name()).updateSchema().updateColumn("c0", Types.LongType.get()).commit();

    assertThat(
            lake.lakehouse
                .view()
                .table(TableRef.of(table.name()))
                .orElseThrow()
                .columns()
                .get(0)
                .type())
        .isEqualTo(DataType.BIGINT);
  }

  @Test
  void refusesBadDefinitionsByName() {
    TableName name = lake.newName();
    TableSchema text = definition(name, Map.of(), DataType.TEXT).schema();
    Consumer<TableDefinition> create = table -> lake.lakehouse.createTable(table, false);

    assertFails(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        "interval",
        () -> create.accept(definition(name, Map.of(), DataType.array(DataType.INTERVAL))));
    assertFails(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        "write.data.path",
        () ->
            create.accept(definition(name, Map.of("write.data.path", "elsewhere"), DataType.TEXT)));
    assertFails(
        ErrorCode.INVALID_PARAMETER_VALUE,
        "rar",
        () ->
            create.accept(
                definition(name, Map.of("write.parquet.compression-codec", "rar"), DataType.TEXT)));
    assertFails(
        ErrorCode.INVALID_TABLE_DEFINITION,
        "day",
        () ->
            create.accept(
                new TableDefinition(
                    name,
                    text,
                    List.of(new TableDefinition.PartitionField("c0", "day")),
                    Map.of())));
    assertFails(
        ErrorCode.UNDEFINED_SCHEMA,
        "none",
        () ->
            create.accept(definition(new TableName("lake", "none", "t"), Map.of(), DataType.TEXT)));
    assertFails(
        ErrorCode.INSUFFICIENT_PRIVILEGE,
        "reserved",
        () -> lake.lakehouse.createSchema(new SchemaName("lake", "system"), true));
    assertFails(
        ErrorCode.INVALID_NAME,
        "..",
        () -> lake.lakehouse.createSchema(new SchemaName("lake", ".."), true));

    create.accept(
        new TableDefinition(
            name, text, List.of(new TableDefinition.PartitionField("c0", "bucket[4]")), Map.of()));
    assertThat(lake.table(name).spec().fields().get(0).transform()).hasToString("bucket[4]");
    assertFails(
        ErrorCode.DUPLICATE_TABLE,
        name.name(),
        () -> create.accept(definition(name, Map.of(), DataType.TEXT)));
    assertThat(lake.lakehouse.createTable(definition(name, Map.of(), DataType.TEXT), true))
        .isFalse();
    assertFails(
        ErrorCode.UNDEFINED_TABLE,
        "does not exist",
        () -> lake.lakehouse.dropTables(List.of(name, lake.newName()), false));
    assertThat(lake.lakehouse.load(name)).isPresent();
  }

  @Test
  void seesOthersCommitsWithinTheBoundAndPinsAStatement() {
    TableName name = create(lake.newName(), Map.of());
    LakeView pinned = lake.lakehouse.view();
    String id = pinned.tableId(name);
    try (TestLake other = new TestLake(lake.folder)) {
      other.insert(name, "SELECT 2");
      assertThat(lake.rows(name)).containsExactly("1");
      lake.now = lake.now.plusSeconds(1);
      assertThat(lake.rows(name)).containsExactly("1", "2");

      ScanPlan plan =
          pinned.plan(
              new TableScan(
                  TableRef.of(name), List.of(), ScanFilter.ALL, Set.of(1), Set.of(), Set.of()));
      assertThat(LakeView.reads(List.of(plan)))
          .containsExactly(
              new QueryEvent.Read(
                  name, id, ScanFilter.ALL, Set.of(), Set.of(1), Set.of(), Set.of(), 1, 0));

      other.lakehouse.dropTables(List.of(name), false);
      other.lakehouse.createTable(definition(name, Map.of(), DataType.TEXT), false);
      lake.now = lake.now.plusSeconds(1);
      assertThat(lake.lakehouse.view().tableId(name)).isNotEqualTo(id);
    }
  }

  @Test
  void travelsInTimeWithTheSchemaOfTheDay() {
    TableName name = create(lake.newName(), Map.of());
    Snapshot first = lake.table(name).currentSnapshot();
    lake.table(name)
        .manageSnapshots()
        .createTag("tag", first.snapshotId())
        .createBranch("branch", first.snapshotId())
        .commit();
    lake.table(name).updateSchema().addColumn("b", Types.IntegerType.get()).commit();
    lake.insert(name, "SELECT 2, 3");
    Function<TableVersion, List<String>> rows =
        version ->
            lake.query("FROM " + lake.relation(new TableRef(name, null, version), ScanFilter.ALL));
    Instant then = Instant.ofEpochMilli(first.timestampMillis());

    assertThat(rows.apply(new TableVersion.Snapshot(first.snapshotId()))).containsExactly("1");
    assertThat(rows.apply(new TableVersion.Ref("tag"))).containsExactly("1");
    assertThat(rows.apply(new TableVersion.AsOf(then))).containsExactly("1");
    assertThat(rows.apply(new TableVersion.Ref("branch"))).containsExactly("1|NULL");
    assertThat(rows.apply(new TableVersion.Ref("main"))).containsExactly("1|NULL", "2|3");
    assertFails(
        ErrorCode.UNDEFINED_OBJECT,
        "as old as",
        () -> rows.apply(new TableVersion.AsOf(then.minusMillis(1))));
    assertFails(
        ErrorCode.UNDEFINED_OBJECT, "snapshot 7", () -> rows.apply(new TableVersion.Snapshot(7)));
    assertFails(
        ErrorCode.UNDEFINED_OBJECT, "\"none\"", () -> rows.apply(new TableVersion.Ref("none")));
  }
}
