package io.lakegate.pipeline.system;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table of the {@code system} schema.
 *
 * @param source the rows that a viewer may see
 * @param <R> what a row is made from
 */
public record SystemTable<R>(Function<Viewer, Stream<R>> source, List<Field<R>> fields) {

  /** Who is asking. */
  public record Viewer(String user, boolean admin) {
    public boolean maySee(String owner) {
      return admin || owner.equals(user);
    }
  }

  /** A column, and how to get its value, in the Java class of its type. */
  public record Field<R>(String name, DataType type, Function<R, @Nullable Object> value) {}

  TableSchema schema() {
    return new TableSchema(
        IntStream.range(0, fields.size())
            .mapToObj(
                i -> new TableColumn(i + 1, fields.get(i).name(), fields.get(i).type(), false))
            .toList());
  }

  Stream<List<@Nullable Object>> rows(Viewer viewer, List<TableColumn> projected) {
    return source.apply(viewer).map(row -> values(row, projected));
  }

  private List<@Nullable Object> values(R row, List<TableColumn> projected) {
    List<@Nullable Object> values = new ArrayList<>(projected.size());
    for (TableColumn column : projected) {
      values.add(fields.get(column.id() - 1).value().apply(row));
    }
    return values;
  }
}
