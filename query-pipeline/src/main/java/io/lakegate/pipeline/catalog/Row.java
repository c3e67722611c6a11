package io.lakegate.pipeline.catalog;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A row by column name. A column that is not given is null, or if it cannot be, false or zero. */
final class Row {
  private final Map<String, @Nullable Object> values = new HashMap<>();

  Row with(String column, @Nullable Object value) {
    values.put(column, value);
    return this;
  }

  /** For a value that needs a table's metadata, which is then only loaded if the query uses it. */
  Row withLazy(String column, Supplier<Object> value) {
    return with(column, value);
  }

  List<@Nullable Object> values(List<TableColumn> columns) {
    List<@Nullable Object> row = new ArrayList<>(columns.size());
    for (TableColumn column : columns) {
      Object given = values.get(column.name());
      Object value = given instanceof Supplier<?> lazy ? lazy.get() : given;
      if (value == null) {
        row.add(column.required() ? blank(column.type()) : null);
      } else {
        row.add(value instanceof Integer number ? Long.valueOf(number) : value);
      }
    }
    return row;
  }

  private static Object blank(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> false;
      case REAL -> 0f;
      case TEXT -> "";
      case ARRAY -> List.of();
      default -> 0L;
    };
  }
}
