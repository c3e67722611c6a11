package io.lakegate.lake.type;

import io.lakegate.api.scan.TableScan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** The fields that have one value in each row: those of structs, but not of lists or maps. */
public final class StructFields {
  private StructFields() {}

  /** As {@link TableSchema#nestedIds}. Leaves out values that SQL does not show as stored. */
  public static Map<List<Integer>, Integer> ids(Schema schema) {
    Map<List<Integer>, Integer> ids = new HashMap<>();
    schema.columns().forEach(column -> collect(column, List.of(column.fieldId()), ids));
    return ids;
  }

  private static void collect(
      NestedField field, List<Integer> path, Map<List<Integer>, Integer> ids) {
    if (field.type().isStructType()) {
      List<NestedField> children = field.type().asStructType().fields();
      for (int i = 0; i < children.size(); i++) {
        collect(children.get(i), Stream.concat(path.stream(), Stream.of(i + 1)).toList(), ids);
      }
    } else if (path.size() > 1 && isPlain(field.type())) {
      ids.put(path, field.fieldId());
    }
  }

  private static boolean isPlain(Type type) {
    return switch (type.typeId()) {
      case TIMESTAMP_NANO, GEOMETRY, GEOGRAPHY, UNKNOWN -> false;
      default -> type.isPrimitiveType();
    };
  }

  /** From a column down to the field, or the column alone. Empty if no such way leads to it. */
  public static List<NestedField> path(Schema schema, int fieldId) {
    NestedField column = schema.asStruct().field(fieldId);
    return column != null ? List.of(column) : path(schema.columns(), fieldId);
  }

  private static List<NestedField> path(List<NestedField> fields, int fieldId) {
    for (NestedField field : fields) {
      if (field.fieldId() == fieldId) {
        return List.of(field);
      } else if (field.type().isStructType()) {
        List<NestedField> rest = path(field.type().asStructType().fields(), fieldId);
        if (!rest.isEmpty()) {
          return Stream.concat(Stream.of(field), rest.stream()).toList();
        }
      }
    }
    return List.of();
  }

  /** DuckDB's SQL for a column or such a field, over columns under their aliases. */
  public static Optional<String> sql(Schema schema, int fieldId) {
    List<NestedField> path = path(schema, fieldId);
    if (path.isEmpty()) {
      return Optional.empty();
    }
    String sql = TableScan.columnAlias(path.get(0).fieldId());
    for (int i = 1; i < path.size(); i++) {
      int place = path.get(i - 1).type().asStructType().fields().indexOf(path.get(i)) + 1;
      sql = "struct_extract_at(" + sql + ", " + place + ")";
    }
    return Optional.of(sql);
  }
}
