package io.lakegate.agent;

import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.NestedModel.Struct;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.CompactorLimits;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.ForeignFiles;
import io.lakegate.lake.JavaDeletes;
import io.lakegate.lake.LakeTest;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.scan.FileScan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Changes a nested schema at random between writes and rewrites, and holds queries and rewritten
 * files against a model of the rows. {@code -Dlakegate.seeds=N} runs more histories.
 */
@Tag("slow")
class RandomEvolutionTest extends LakeTest {
  private static final int STEPS = 30;
  private static final int ID = 1;

  private final Map<Integer, Struct> rows = new TreeMap<>();
  private Random random;
  private NestedModel model;
  private TableName name;
  private int nextId;
  private int names;

  /** Defaults need format 3, which rules out ORC. */
  private boolean defaults;

  /** A name mapping gives a name's old values to its new field, so no name is then used twice. */
  private boolean imports;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("lakegate.seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyValueSurvives(int seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    model = new NestedModel(random);
    defaults = seed % 2 == 0;
    imports = seed % 4 > 1;
    name =
        lake.create(
            new Schema(
                required(ID, "id", Types.IntegerType.get()),
                optional(2, "a", Types.StructType.of(optional(4, "s", model.type(3)))),
                optional(3, "b", model.type(3))),
            PartitionSpec.unpartitioned(),
            Map.of("format-version", defaults ? "3" : "2"));
    append();
    for (int step = 0; step < STEPS; step++) {
      switch (random.nextInt(15)) {
        case 0, 1, 2 -> append();
        case 3 -> delete();
        case 4 -> rewrite(false);
        default -> evolve();
      }
      if (step % 2 == 0) {
        checkQueries();
      }
    }
    rewrite(true);
    checkQueries();
    Schema schema = lake.table(name).schema();
    assertThat(lake.javaRows(name, Expressions.alwaysTrue()).stream().map(row -> text(schema, row)))
        .containsExactlyInAnyOrderElementsOf(expected(schema));
  }

  private void append() {
    Table table = lake.table(name);
    Type type = table.schema().asStruct();
    List<Record> records = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      Struct row = (Struct) model.value(type);
      row.values().put(ID, nextId);
      rows.put(nextId++, row);
      records.add((Record) NestedModel.toIceberg(type, row));
    }
    FileFormat other = defaults || random.nextBoolean() ? FileFormat.AVRO : FileFormat.ORC;
    FileFormat format = random.nextInt(5) == 0 ? other : FileFormat.PARQUET;
    String location = format.addExtension(table.location() + "/data/" + UUID.randomUUID());
    DataFile file = TestLake.javaFile(table, location, format, records);
    if (imports && format == FileFormat.PARQUET && random.nextBoolean()) {
      ForeignFiles.add(table, withoutIds(table, file));
    } else {
      table.newAppend().appendFile(file).commit();
    }
  }

  private static DataFile withoutIds(Table table, DataFile file) {
    String path = LocalFiles.path(file.location()).toString();
    lake.reader.execute(
        "COPY (FROM read_parquet(%s, hive_partitioning = false)) TO %s"
            .formatted(DuckDbSql.string(path), DuckDbSql.string(path + ".parquet")));
    return DataFiles.builder(table.spec())
        .copy(file)
        .withInputFile(table.io().newInputFile(path + ".parquet"))
        .withSplitOffsets(null)
        .build();
  }

  private void delete() {
    Table table = lake.table(name);
    int id = 1 + random.nextInt(nextId - 1);
    table
        .newRowDelta()
        .addDeletes(
            JavaDeletes.equality(table, FileFormat.PARQUET, table.spec(), null, List.of("id"), id))
        .commit();
    rows.remove(id);
  }

  private void evolve() {
    Table table = lake.table(name);
    Schema schema = table.schema();
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    NestedField field =
        pick(
            TypeUtil.indexById(schema.asStruct()).values().stream()
                .filter(each -> each.fieldId() != ID && !each.name().equals("key"))
                .sorted(Comparator.comparing(NestedField::fieldId))
                .toList());
    String path = schema.findColumnName(field.fieldId());
    Integer parentId = parents.get(field.fieldId());
    Type holder = parentId == null ? schema.asStruct() : schema.findType(parentId);
    String parent = parentId == null ? null : schema.findColumnName(parentId);
    UpdateSchema update = table.updateSchema();
    switch (random.nextInt(holder.isStructType() ? 9 : 2)) {
      case 0 -> promote(update, path, field.type());
      case 1 -> update.makeColumnOptional(path);
      case 2 -> add(update, parent, "n" + ++names);
      case 3 -> update.renameColumn(path, "n" + ++names);
      case 4 -> update.moveFirst(path);
      case 5 -> {
        if (holder.asStructType().fields().size() > (parent == null ? 2 : 1)) {
          update.deleteColumn(path);
        }
      }
      case 6 -> add(update.deleteColumn(path), parent, imports ? "n" + ++names : field.name());
      case 7 -> swapNames(update, schema, field, pick(holder.asStructType().fields()));
      default -> {
        holder.asStructType().fields().stream()
            .filter(each -> each.fieldId() != ID)
            .forEach(each -> update.deleteColumn(schema.findColumnName(each.fieldId())));
        add(update, parent, "n" + ++names);
      }
    }
    update.commit();
  }

  private void swapNames(UpdateSchema update, Schema schema, NestedField one, NestedField other) {
    if (!imports && other.fieldId() != ID) {
      update.renameColumn(schema.findColumnName(one.fieldId()), other.name());
      update.renameColumn(schema.findColumnName(other.fieldId()), one.name());
    }
  }

  private static void promote(UpdateSchema update, String path, Type type) {
    switch (type.typeId()) {
      case INTEGER -> update.updateColumn(path, Types.LongType.get());
      case FLOAT -> update.updateColumn(path, Types.DoubleType.get());
      case DECIMAL ->
          update.updateColumn(
              path,
              Types.DecimalType.of(Math.min(38, ((Types.DecimalType) type).precision() + 9), 2));
      default -> update.makeColumnOptional(path);
    }
  }

  private void add(UpdateSchema update, String parent, String column) {
    Type type = model.type(parent == null ? 3 : 2);
    if (!defaults || type.isNestedType() || random.nextInt(3) == 0) {
      update.addColumn(parent, column, type);
    } else if (random.nextBoolean()) {
      update.addColumn(parent, column, type, Expressions.lit(model.value(type)));
    } else {
      update.addRequiredColumn(parent, column, type, Expressions.lit(model.value(type)));
    }
  }

  private void rewrite(boolean all) {
    Table table = lake.table(name);
    TableFiles files = TableFiles.read(table);
    PartitionFiles some = files.partitions().get(0).only(file -> all || random.nextInt(3) > 0);
    SortOrder order =
        random.nextBoolean()
            ? SortOrder.unsorted()
            : SortOrder.builderFor(table.schema()).desc("id").build();
    if (!some.files().isEmpty()) {
      new Compactor(lake.lakehouse, CompactorLimits.DEFAULT, lake.folder.resolve("rewrites"))
          .rewrite(
              name,
              table,
              new RewritePlan(
                  files,
                  TableLayout.of(order),
                  List.of(new FileGroup(some, new FileLayout(1 << 20, 2048)))),
              new Cancellation());
    }
  }

  private void checkQueries() {
    Schema schema = lake.table(name).schema();
    assertThat(lake.rows(name)).containsExactlyInAnyOrderElementsOf(expected(schema));

    int id = pick(List.copyOf(rows.keySet()));
    ScanFilter filter = new ScanFilter.Compare(ID, ScanFilter.Operator.EQ, (long) id);
    String lookup =
        ReaderSql.onlyRelation(lake.reader, (FileScan) lake.plan(TableRef.of(name), filter));
    assertThat(TestLake.query(lake.reader, "FROM " + lookup + " WHERE f1 = " + id))
        .containsExactly(text(schema, rows.get(id)));
    checkOneField(schema);
    lake.reader.releaseFiles();
  }

  /** DuckDB pushes such a field, and a filter on it, down into the files. */
  private void checkOneField(Schema schema) {
    NestedField field = pick(schema.columns());
    String sql = "f" + field.fieldId();
    List<Object> values = members(List.copyOf(rows.values()), field);
    while (field.type().isStructType() && random.nextInt(4) > 0) {
      field = pick(field.type().asStructType().fields());
      sql += "." + field.name();
      values = members(values, field);
    }
    Type type = field.type();
    assertThat(
            lake.query(
                "SELECT %s FROM %s WHERE %1$s IS NOT NULL".formatted(sql, lake.relation(name))))
        .containsExactlyInAnyOrderElementsOf(
            values.stream().map(value -> NestedModel.text(type, value)).toList());
  }

  private static List<Object> members(List<Object> structs, NestedField field) {
    return structs.stream()
        .map(struct -> NestedModel.member(struct, field))
        .filter(Objects::nonNull)
        .toList();
  }

  private List<String> expected(Schema schema) {
    return rows.values().stream().map(row -> text(schema, row)).toList();
  }

  private static String text(Schema schema, Object row) {
    return schema.columns().stream()
        .map(column -> NestedModel.text(column.type(), NestedModel.member(row, column)))
        .collect(joining("|"));
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
