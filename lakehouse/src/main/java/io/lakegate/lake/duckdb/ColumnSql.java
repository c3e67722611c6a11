package io.lakegate.lake.duckdb;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.scan.ParquetField;
import io.lakegate.lake.scan.ParquetField.Shape;
import io.lakegate.lake.scan.ParquetType;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Builds a table's column from a file's, field by field. DuckDB reads the file as it was written,
 * since its own matching of nested fields loses the NULLs of a struct that has none of the wanted
 * ones, or fails. Whatever is already right is left alone, so that filters still reach the file.
 */
final class ColumnSql {
  /** A wanted field, with its path for errors and the name mapping of its siblings. */
  private record Wanted(NestedField field, String path, @Nullable MappedFields siblings) {
    @Nullable MappedFields children() {
      MappedField own = siblings == null ? null : siblings.field(field.fieldId());
      return own == null ? null : own.nestedMapping();
    }

    Wanted child(int position) {
      NestedField child = field.type().asNestedType().fields().get(position);
      return new Wanted(child, path + "." + child.name(), children());
    }

    /** Names the lambda's parameter that holds this field. */
    String variable() {
      return DuckDbSql.identifier("lakegate field " + field.fieldId());
    }
  }

  private final @Nullable MappedFields mapping;
  private final Function<NestedField, Optional<String>> partitionValue;

  /**
   * For files that agree on the columns.
   *
   * @param mapping null if the files have field ids
   * @param partitionValue the SQL for a field whose value only the file's partition holds
   */
  ColumnSql(
      @Nullable MappedFields mapping, Function<NestedField, Optional<String>> partitionValue) {
    this.mapping = mapping;
    this.partitionValue = partitionValue;
  }

  /** The value of a top-level column, of which {@code sql} is the file's own. */
  String present(NestedField column, ParquetField stored, String sql) {
    return value(new Wanted(column, column.name(), mapping), stored, sql);
  }

  /** The value of a field that the file does not supply. */
  String absent(NestedField field) {
    return partitionValue
        .apply(field)
        .orElseGet(() -> StoredValues.cast(Constants.initialDefault(field), field));
  }

  private String value(Wanted wanted, ParquetField stored, String sql) {
    Type type = wanted.field().type();
    ParquetType primitive = stored.type();
    if (primitive != null && primitive.kind() == ParquetType.Kind.NULLS) {
      return StoredValues.cast("NULL", wanted.field());
    } else if (primitive != null) {
      return PrimitiveSql.value(primitive, wanted.field(), wanted.path(), sql)
          .orElseThrow(() -> mismatch(wanted, stored));
    } else if (type.isVariantType()) {
      return VariantSql.stored(stored, sql).orElseThrow(() -> mismatch(wanted, stored));
    } else if (type.isListType() && stored.shape() == Shape.LIST) {
      return list(wanted.child(0), stored.children().get(0), sql);
    } else if (type.isMapType() && stored.shape() == Shape.MAP) {
      return map(wanted, stored, sql);
    } else if (type.isStructType()
        && (stored.shape() == Shape.STRUCT || stored.shape() == Shape.BARE_STRUCT)) {
      return struct(wanted, stored, sql);
    }
    throw mismatch(wanted, stored);
  }

  private String list(Wanted element, ParquetField stored, String sql) {
    String value = value(element, stored, element.variable());
    return value.equals(element.variable()) ? sql : transform(sql, element.variable(), value);
  }

  private static String transform(String list, String variable, String value) {
    return "list_transform(" + list + ", lambda " + variable + ": " + value + ")";
  }

  private String map(Wanted wanted, ParquetField stored, String sql) {
    String keys = "map_keys(" + sql + ")";
    String values = "map_values(" + sql + ")";
    String newKeys = list(wanted.child(0), stored.children().get(0), keys);
    String newValues = list(wanted.child(1), stored.children().get(1), values);
    if (newKeys.equals(keys)) {
      return newValues.equals(values) ? sql : "map(" + keys + ", " + newValues + ")";
    }
    String message =
        "column \"%s\" has a map in one of its files whose keys differ only in what their type no longer holds"
            .formatted(wanted.path());
    return "map(CASE WHEN list_unique(%1$s) < len(%2$s) THEN %3$s ELSE %1$s END, %4$s)"
        .formatted(
            newKeys, keys, DuckDbSql.raise(ErrorCode.FEATURE_NOT_SUPPORTED, message), newValues);
  }

  private String struct(Wanted wanted, ParquetField stored, String sql) {
    boolean bare = stored.shape() == Shape.BARE_STRUCT;
    int size = wanted.field().type().asStructType().fields().size();
    boolean same = !bare && size == stored.children().size();
    StringJoiner pack = new StringJoiner(", ", "struct_pack(", ")");
    for (int i = 0; i < size; i++) {
      Wanted child = wanted.child(i);
      int at = position(child, stored.children());
      String own = bare ? sql : "struct_extract_at(" + sql + ", " + (at + 1) + ")";
      String value =
          at < 0 || partitionValue.apply(child.field()).isPresent()
              ? absent(child.field())
              : value(child, stored.children().get(at), own);
      same &=
          at == i
              && value.equals(own)
              && stored.children().get(i).name().equals(child.field().name());
      pack.add(DuckDbSql.identifier(child.field().name()) + " := " + value);
    }
    if (same) {
      return sql;
    }
    return bare ? pack.toString() : "CASE WHEN " + sql + " IS NOT NULL THEN " + pack + " END";
  }

  /** Where a struct of the file has the field; -1 if it lacks it. */
  private int position(Wanted wanted, List<ParquetField> stored) {
    for (int i = 0; i < stored.size(); i++) {
      ParquetField field = stored.get(i);
      if (field.id() == null && mapping == null) {
        throw partlyNumbered(wanted.path().substring(0, wanted.path().lastIndexOf('.')));
      }
      Integer id =
          field.id() != null || wanted.siblings() == null
              ? field.id()
              : requireNonNull(wanted.siblings()).id(field.name());
      if (id != null && id == wanted.field().fieldId()) {
        return i;
      }
    }
    return -1;
  }

  static GatewayException partlyNumbered(String column) {
    return new GatewayException(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        "column \"" + column + "\" lacks field ids in a Parquet file that has them elsewhere");
  }

  private static GatewayException mismatch(Wanted wanted, ParquetField stored) {
    return new GatewayException(
            ErrorCode.FEATURE_NOT_SUPPORTED,
            "column \"%s\" has the type %s, but one of the table's Parquet files stores it as %s"
                .formatted(wanted.path(), wanted.field().type(), stored.describe()))
        .withHint("Write the file again with the column's type, and import that one instead.");
  }
}
