package io.lakegate.lake;

import static io.lakegate.lake.TestLake.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogType;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.type.StoredSchema;
import io.lakegate.lake.write.WriteOptions;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What every kind of external catalog must do. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CatalogContract {
  final Deque<AutoCloseable> resources = new ArrayDeque<>();
  Path folder;
  CatalogConfig config;
  TestLake lake;

  /** Starts what the catalog needs, and says how to reach it. */
  abstract CatalogConfig start() throws Exception;

  boolean nests() {
    return true;
  }

  boolean holdsViews() {
    return false;
  }

  <T extends AutoCloseable> T own(T resource) {
    resources.push(resource);
    return resource;
  }

  @SafeVarargs
  static CatalogConfig external(CatalogType type, Map<String, String>... parts) {
    Map<String, String> properties = new HashMap<>();
    for (Map<String, String> part : parts) {
      properties.putAll(part);
    }
    return new CatalogConfig.External(
        "lake", type, "lake", properties, CatalogConfig.DEFAULT_REFRESH);
  }

  /** Another gateway, with a cache of its own. */
  TestLake open(CatalogConfig catalog, long cacheBytes) {
    return own(new TestLake(folder.resolve("gateway-" + resources.size()), catalog, cacheBytes));
  }

  static TableDefinition definition(TableName name) {
    return new TableDefinition(
        name,
        new TableSchema(
            List.of(
                new TableColumn(1, "id", DataType.INTEGER, false),
                new TableColumn(2, "part", DataType.TEXT, false))),
        List.of(new TableDefinition.PartitionField("part", "identity")),
        Map.of());
  }

  TableName create(String rows) {
    TableName name = lake.newName();
    lake.lakehouse
        .newTable(definition(name))
        .write(table -> lake.write(table, rows, WriteOptions.of(table)));
    return name;
  }

  @BeforeAll
  void openLake(@TempDir Path temporary) throws Exception {
    folder = temporary;
    config = start();
    lake = open(config, FileCacheConfig.DEFAULT_BYTES);
  }

  @AfterAll
  void closeAll() throws Exception {
    while (!resources.isEmpty()) {
      resources.pop().close();
    }
  }

  @Test
  void commitsATransactionOfEveryKindOfChange() {
    LakeCatalog source = lake.lakehouse.source("lake");
    boolean withViews = source.views().isPresent() && source.swap().isEmpty();
    new TransactionScript(new SchemaName("lake", "atomic"), withViews).verify(lake.lakehouse);
  }

  @Test
  void writesReadsAndDropsATable() {
    TableName name = create("VALUES (1, 'a'), (2, 'b/%20')");
    lake.insert(name, "VALUES (3, NULL)");
    Table table = lake.table(name);
    table
        .newRowDelta()
        .addDeletes(
            JavaDeletes.positions(
                table,
                FileFormat.PARQUET,
                lake.files(name).stream()
                    .filter(file -> "a".equals(file.partition().get(0, String.class)))
                    .toList(),
                0))
        .commit();

    assertThat(lake.rows(name)).containsExactlyInAnyOrder("2|b/%20", "3|NULL");
    assertThat(lake.javaRows(name, Expressions.alwaysTrue()))
        .extracting(row -> row.get(0))
        .containsExactlyInAnyOrder(2, 3);
    assertThat(lake.lakehouse.tables("lake")).contains(name);
    assertThat(lake.folder.resolve("spill")).isEmptyDirectory();
    assertFails(
        ErrorCode.DUPLICATE_TABLE,
        "exists",
        () -> lake.lakehouse.createTable(definition(name), false));

    List<String> files = lake.files(name).stream().map(file -> file.location()).toList();
    lake.lakehouse.dropTables(List.of(name), false);
    assertThat(lake.lakehouse.view().table(TableRef.of(name))).isEmpty();
    assertThat(((SupportsPrefixOperations) table.io()).listPrefix(table.location() + "/"))
        .extracting(FileInfo::location)
        .containsAll(files);
  }

  @Test
  void showsAnotherWritersCommitWithinTheBound() {
    TableName name = create("VALUES (1, 'a')");
    TestLake other = open(config, FileCacheConfig.DEFAULT_BYTES);
    assertThat(other.rows(name)).hasSize(1);
    lake.insert(name, "VALUES (2, 'a')");

    other.now = other.now.plusMillis(999);
    assertThat(other.rows(name)).hasSize(1);
    other.now = other.now.plusMillis(1);
    assertThat(other.rows(name)).hasSize(2);

    lake.lakehouse.dropTables(List.of(name), false);
    lake.lakehouse.createTable(definition(name), false);
    other.now = other.now.plusSeconds(1);
    assertThat(other.rows(name)).isEmpty();
  }

  @Test
  void theLoserOfARaceToCreateIsToldSo() {
    TableName name = lake.newName();
    assertFails(
        ErrorCode.DUPLICATE_TABLE,
        "exists",
        () ->
            lake.lakehouse
                .newTable(definition(name))
                .write(
                    table -> {
                      lake.lakehouse.createTable(definition(name), false);
                      return lake.write(table, "VALUES (1, 'a')", WriteOptions.of(table));
                    }));
  }

  @Test
  void keepsViewsOrSaysThatItCannot() {
    Lakehouse house = lake.lakehouse;
    SchemaName schema = new SchemaName("lake", "with_views");
    TableName draft = new TableName("lake", schema.name(), "draft");
    TableName view = new TableName("lake", schema.name(), "v");
    StoredView first =
        new StoredView(
            StoredSchema.of(definition(view).schema()).schema(),
            Map.of("spark", "SELECT 1, 'a'"),
            null,
            Namespace.of(schema.name()),
            Map.of("comment", "Soon gone"));
    house.createSchema(schema, false);

    if (holdsViews()) {
      house.view().changes().putView(draft, first, false);
      house.view().changes().rename(draft, view);
      ViewDefinition ours =
          new ViewDefinition(
              definition(view).schema().columns(),
              Map.of("postgresql", "SELECT 2, 'b'"),
              null,
              List.of(schema.name()),
              Map.of(),
              Map.of(),
              ViewDefinition.Guards.NONE);
      house
          .view()
          .changes()
          .putView(
              view,
              ViewDefinitions.stored(ours, ViewDefinitions.commented(first, null, null)),
              true);

      LakeView other = open(config, FileCacheConfig.DEFAULT_BYTES).lakehouse.view();
      assertThat(other.storedViews(schema)).containsExactly(view);
      assertThat(other.tables(schema)).isEmpty();
      assertThat(other.state(view)).isEmpty();
      assertThat(other.view(view).orElseThrow().sql()).isEqualTo(ours.sql());
      assertThat(other.view(view).orElseThrow().properties()).doesNotContainKey("comment");
    } else {
      assertThatThrownBy(() -> house.view().changes().putView(view, first, false))
          .hasMessageContaining("cannot hold views");
      assertThat(house.view().storedViews(schema)).isEmpty();
    }
    assertThat(house.dropSchema(schema, false, true)).isTrue();
    assertThat(house.view().view(view)).isEmpty();
  }

  @Test
  void listsAndDropsSchemas() {
    List<SchemaName> schemas =
        Stream.of("n", "n.inner", "next")
            .filter(name -> nests() || !name.contains("."))
            .map(name -> new SchemaName("lake", name))
            .toList();
    schemas.forEach(schema -> lake.lakehouse.createSchema(schema, false));
    TableName name = new TableName("lake", nests() ? "n.inner" : "n", "t");
    lake.lakehouse.createTable(definition(name), false);

    assertThat(lake.lakehouse.schemas("lake")).containsOnlyOnceElementsOf(schemas);
    assertThat(lake.lakehouse.tables(name.schemaName())).containsExactly(name);
    assertThat(lake.lakehouse.view().hasSchema(new SchemaName("lake", "No.Such"))).isFalse();
    assertThat(lake.lakehouse.view().table(TableRef.of(new TableName("lake", "No.Such", "T"))))
        .isEmpty();
    assertFails(
        ErrorCode.INVALID_NAME,
        "cannot be used",
        () -> lake.lakehouse.createTable(definition(new TableName("lake", "n", "../s/t1")), false));

    lake.lakehouse.dropSchema(name.schemaName(), false, true);
    assertThat(lake.lakehouse.view().hasSchema(name.schemaName())).isFalse();
  }
}
