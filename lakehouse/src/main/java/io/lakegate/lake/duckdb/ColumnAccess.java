package io.lakegate.lake.duckdb;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.scan.ParquetColumns;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * How DuckDB finds the wanted columns in a Parquet file.
 *
 * @param names the file's names for the field ids; null if the file has the ids itself
 * @param fromPartition the columns whose value only the file's partition holds
 * @param direct the file's own columns for the field ids, if it has every one as a plain column
 */
record ColumnAccess(
    @Nullable Map<Integer, String> names,
    Set<Integer> fromPartition,
    @Nullable Map<Integer, ParquetColumns.Flat> direct) {
  static final ColumnAccess BY_ID = new ColumnAccess(null, Set.of(), null);

  ColumnAccess bySchema() {
    return new ColumnAccess(names, fromPartition, null);
  }

  /** Empty if DuckDB would misread the file, which must then be converted. */
  static Optional<ColumnAccess> of(
      ParquetColumns file, PartitionSpec spec, List<NestedField> wanted, ReadSource source) {
    Map<Integer, ParquetColumns.Named> mapped =
        file.unnumbered().isEmpty() ? Map.of() : mapped(file, source.mapping());
    Set<Integer> identities = spec.identitySourceIds();
    Map<Integer, String> names = new HashMap<>();
    Set<Integer> fromPartition = new HashSet<>();
    for (NestedField field : wanted) {
      int id = field.fieldId();
      ParquetColumns.Named named = file.ids().contains(id) ? null : mapped.get(id);
      if (file.partlyNumbered().contains(id) || (named != null && !file.ids().isEmpty())) {
        throw new GatewayException(
            ErrorCode.FEATURE_NOT_SUPPORTED,
            "column \""
                + field.name()
                + "\" lacks field ids in a Parquet file that has them elsewhere");
      } else if (identities.contains(id) && !file.ids().contains(id)) {
        fromPartition.add(id);
      } else if (needsConversion(file, identities, field)
          || (named != null && !canGoByName(file, named, field))) {
        return Optional.empty();
      } else if (named != null) {
        names.put(id, named.name());
      }
    }
    Map<Integer, ParquetColumns.Flat> direct = new HashMap<>(file.flat());
    direct
        .keySet()
        .retainAll(wanted.stream().map(NestedField::fieldId).collect(Collectors.toSet()));
    boolean complete =
        !file.flat().isEmpty()
            && wanted.stream().allMatch(field -> direct.containsKey(field.fieldId()));
    return Optional.of(
        new ColumnAccess(
            file.ids().isEmpty() ? names : null, fromPartition, complete ? direct : null));
  }

  private static Map<Integer, ParquetColumns.Named> mapped(
      ParquetColumns file, @Nullable NameMapping mapping) {
    if (mapping == null) {
      throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "the table has Parquet files without field ids, and no name mapping")
          .withHint(
              "Set the table property schema.name-mapping.default, as Spark's add_files does.");
    }
    Map<Integer, ParquetColumns.Named> mapped = new HashMap<>();
    for (ParquetColumns.Named column : file.unnumbered()) {
      Integer id = mapping.asMappedFields().id(column.name());
      if (id != null) {
        mapped.put(id, column);
      }
    }
    return mapped;
  }

  /** DuckDB would escape text that is stored as bytes, and cannot put a constant into a struct. */
  private static boolean needsConversion(
      ParquetColumns file, Set<Integer> identities, NestedField column) {
    return TypeUtil.indexById(Types.StructType.of(column)).values().stream()
        .anyMatch(
            field ->
                (isText(field) && file.rawBinaries().contains(field.fieldId()))
                    || (identities.contains(field.fieldId())
                        && !file.ids().contains(field.fieldId())));
  }

  /** DuckDB ignores the case of names, and writers differ on the names inside lists and maps. */
  private static boolean canGoByName(
      ParquetColumns file, ParquetColumns.Named column, NestedField field) {
    return !column.nested()
        && field.type().isPrimitiveType()
        && !(column.rawBinary() && isText(field))
        && file.unnumbered().stream()
                .filter(other -> other.name().equalsIgnoreCase(column.name()))
                .count()
            == 1;
  }

  private static boolean isText(NestedField field) {
    return field.type().typeId() == Type.TypeID.STRING;
  }
}
