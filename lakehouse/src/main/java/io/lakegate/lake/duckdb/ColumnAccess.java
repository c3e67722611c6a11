package io.lakegate.lake.duckdb;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.scan.ParquetColumns;
import io.lakegate.lake.scan.ParquetField;
import io.lakegate.lake.scan.ParquetField.Shape;
import io.lakegate.lake.scan.ParquetType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Where a Parquet file has the wanted columns. Files that agree on this are read as one.
 *
 * @param columns by field id, the file's own top-level columns
 * @param fromPartition the fields whose value only the file's partition holds
 * @param mapped whether the file's fields get their ids from the table's name mapping
 * @param numbered whether all of its fields have ids. DuckDB finds none behind one that lacks it
 * @param byPosition all of the file's columns, if DuckDB could confuse their names
 */
record ColumnAccess(
    Map<Integer, ParquetField> columns,
    Set<Integer> fromPartition,
    boolean mapped,
    boolean numbered,
    @Nullable ParquetColumns byPosition) {

  static ColumnAccess of(
      ParquetColumns file, PartitionSpec spec, List<NestedField> wanted, ReadSource source) {
    Map<Integer, ParquetField> named =
        file.fields().stream().allMatch(column -> column.id() != null)
            ? Map.of()
            : named(file, source.mapping());
    Set<Integer> fromPartition = new HashSet<>(spec.identitySourceIds());
    fromPartition.removeIf(file::contains);
    Map<Integer, ParquetField> columns = new HashMap<>();
    for (NestedField field : wanted) {
      int id = field.fieldId();
      ParquetField column = file.hasIds() ? file.field(id) : named.get(id);
      if (column == null && named.containsKey(id)) {
        throw ColumnSql.partlyNumbered(field.name());
      } else if (column != null && !fromPartition.contains(id)) {
        columns.put(id, column);
      }
    }
    return new ColumnAccess(
        columns,
        fromPartition,
        !file.hasIds(),
        file.isNumbered(),
        file.hasDistinctNames() ? null : file);
  }

  private static Map<Integer, ParquetField> named(
      ParquetColumns file, @Nullable NameMapping mapping) {
    if (mapping == null) {
      throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "the table has Parquet files without field ids, and no name mapping")
          .withHint(
              "Set the table property schema.name-mapping.default, as Spark's add_files does.");
    }
    Map<Integer, ParquetField> named = new HashMap<>();
    for (ParquetField column : file.fields()) {
      Integer id = column.id() == null ? mapping.asMappedFields().id(column.name()) : null;
      if (id != null) {
        named.put(id, column);
      }
    }
    return named;
  }

  /**
   * Whether DuckDB can be left to match the columns by field id, given a schema. It is trusted with
   * that only where no struct has gained or lost a field, and no value needs more than a cast.
   */
  boolean suitsSchema(List<NestedField> wanted) {
    if (!numbered || !fromPartition.isEmpty()) {
      return false;
    }
    for (NestedField field : wanted) {
      ParquetField column = columns.get(field.fieldId());
      if (StoredValues.areConverted(field.type())
          || (column == null ? field.type().isNestedType() : !matches(column, field))) {
        return false;
      }
    }
    return true;
  }

  private static boolean matches(ParquetField stored, NestedField wanted) {
    Type type = wanted.type();
    ParquetType primitive = stored.type();
    if (!Objects.equals(stored.id(), wanted.fieldId())) {
      return false;
    } else if (primitive != null || type.isPrimitiveType()) {
      return primitive != null && PrimitiveSql.isPlain(primitive, wanted);
    }
    Shape shape = type.isListType() ? Shape.LIST : type.isMapType() ? Shape.MAP : Shape.STRUCT;
    List<NestedField> fields = type.asNestedType().fields();
    return stored.shape() == shape
        && stored.children().size() == fields.size()
        && IntStream.range(0, fields.size())
            .allMatch(i -> matches(stored.children().get(i), fields.get(i)));
  }
}
