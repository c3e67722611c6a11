package io.lakegate.lake.duckdb;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.type.TypeKind;
import io.lakegate.lake.fetch.Transfer;
import io.lakegate.lake.scan.DeleteIndex;
import io.lakegate.lake.scan.Demand;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.type.SqlTypes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PartitionMap;
import org.jspecify.annotations.Nullable;

/** Applies equality deletes as joins, which DuckDB can spill: one for each key and reach. */
final class EqualityDeletes {
  private record Group(Set<Integer> key, boolean global) {}

  private final Map<Integer, PartitionSpec> specs;
  private final Map<Group, List<PlannedFile>> groups = new LinkedHashMap<>();

  EqualityDeletes(Map<Integer, PartitionSpec> specs, DeleteIndex deletes, List<PlannedFile> files) {
    this.specs = specs;
    for (DeleteFile file : deletes.equalityDeletes(files)) {
      groups
          .computeIfAbsent(
              new Group(new TreeSet<>(file.equalityFieldIds()), deletes.isGlobal(file)),
              group -> new ArrayList<>())
          .add(deletes.planned(file));
    }
  }

  /**
   * The top-level columns that hold the keys. A dropped column goes on deciding what is deleted.
   */
  List<NestedField> columns(Schema schema, Collection<Schema> history) {
    List<Schema> newestFirst =
        Stream.concat(
                Stream.of(schema),
                history.stream().sorted(Comparator.comparing(Schema::schemaId).reversed()))
            .toList();
    return groups.keySet().stream()
        .flatMap(group -> group.key().stream())
        .map(id -> columnOf(id, schema, newestFirst))
        .distinct()
        .toList();
  }

  private static NestedField columnOf(int id, Schema schema, List<Schema> newestFirst) {
    NestedField column =
        newestFirst.stream()
            .flatMap(version -> version.columns().stream())
            .filter(field -> DuckDbSql.path(field, "", id).isPresent())
            .findFirst()
            .filter(
                field -> schema.findField(field.fieldId()) == null || schema.findField(id) != null)
            .orElseThrow(
                () ->
                    new GatewayException(
                        ErrorCode.FEATURE_NOT_SUPPORTED,
                        "the table has equality deletes on field "
                            + id
                            + ", which was dropped from its struct or from every schema"));
    if (SqlTypes.stored(column).is(TypeKind.UNKNOWN)) {
      throw SqlTypes.unsupported(column).withHint("The table's equality deletes depend on it.");
    }
    // Files written after a column was dropped lack it, and another may have taken its name.
    return schema.findField(id) != null
        ? column
        : NestedField.from(column)
            .asOptional()
            .withName("lakegate_dropped_" + column.fieldId())
            .build();
  }

  /** The clauses that take the deleted rows out of {@code data}, whose alias is {@code d}. */
  String joins(
      DuckDbSession session, ReadSource source, ParquetRelation data, Transfer.Count fetched) {
    PartitionMap<Long> partitions = PartitionMap.create(specs);
    Function<PlannedFile, @Nullable Long> partition =
        file ->
            partitions.computeIfAbsent(
                file.spec().specId(), file.partition(), () -> (long) partitions.size());
    StringBuilder sql = new StringBuilder();
    int joins = 0;
    for (Map.Entry<Group, List<PlannedFile>> entry : groups.entrySet()) {
      Group group = entry.getKey();
      Schema keys = new Schema(TypeUtil.select(source.schema().asStruct(), group.key()).fields());
      ParquetRelation deletes =
          ParquetRelation.of(
              session,
              source.with(keys),
              keys.columns(),
              entry.getValue(),
              Purpose.AMONG_OTHERS,
              Demand.all(entry.getValue(), fetched));
      String alias = "deletes" + joins++;
      StringJoiner select = new StringJoiner(", ");
      StringJoiner on = new StringJoiner(" AND ");
      for (int id : group.key()) {
        String key = reference(keys.asStruct(), id);
        select.add(key + " AS key" + id);
        on.add(key + " IS NOT DISTINCT FROM " + alias + ".key" + id);
      }
      if (!group.global()) {
        select.add(Constants.byFile(deletes.files(), partition) + " AS part");
        on.add(Constants.byFile(data.files(), partition) + " = " + alias + ".part");
      }
      select.add("max(" + Constants.byFile(deletes.files(), PlannedFile::sequence) + ") AS newest");
      on.add(Constants.byFile(data.files(), PlannedFile::sequence) + " < " + alias + ".newest");
      sql.append(
          " ANTI JOIN (SELECT "
              + select
              + " FROM "
              + deletes.sql()
              + " GROUP BY ALL) AS "
              + alias
              + " ON "
              + on);
    }
    return sql.toString();
  }

  private static String reference(Types.StructType columns, int id) {
    return columns.fields().stream()
        .flatMap(
            column -> DuckDbSql.path(column, TableScan.columnAlias(column.fieldId()), id).stream())
        .findFirst()
        .orElseThrow();
  }
}
