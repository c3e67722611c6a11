package io.lakegate.lake;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.lake.type.SqlTypes;
import io.lakegate.lake.type.StoredSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.view.ViewProperties;
import org.jspecify.annotations.Nullable;

/** Views in SQL's terms and in Iceberg's. */
public final class ViewDefinitions {
  private ViewDefinitions() {}

  static ViewDefinition read(StoredView view, String catalog, Lakehouse lakehouse) {
    Map<String, String> catalogs = new HashMap<>();
    lakehouse
        .catalogs()
        .forEach(
            name -> lakehouse.source(name).aliases().forEach(alias -> catalogs.put(alias, name)));
    // Trino's customary name for such a catalog stands in until the configuration gives one.
    List<String> own = lakehouse.source(catalog).aliases();
    if (own.isEmpty()) {
      catalogs.putIfAbsent("iceberg", catalog);
    }
    own.forEach(alias -> catalogs.put(alias, catalog));
    catalogs.putIfAbsent(catalog, catalog);
    catalogs.putIfAbsent(lakehouse.source(catalog).tables().name(), catalog);
    // Trino declares columns as required that are not.
    List<TableColumn> columns =
        SqlTypes.columns(view.schema(), view.properties()).columns().stream()
            .map(column -> new TableColumn(column.id(), column.name(), column.type(), false))
            .toList();
    return new ViewDefinition(
        columns,
        view.sql(),
        view.defaultCatalog(),
        List.of(view.defaultNamespace().levels()),
        view.properties(),
        catalogs,
        ViewDefinition.Guards.NONE);
  }

  /** The view keeps the comments and the other properties of the one that it replaces. */
  public static StoredView stored(ViewDefinition view, @Nullable StoredView replaced) {
    StoredSchema columns =
        StoredSchema.of(
            new TableSchema(
                view.columns().stream()
                    .map(each -> new TableColumn(each.id(), each.name(), held(each.type()), false))
                    .toList()));
    Map<String, String> properties = new HashMap<>();
    Schema schema = columns.schema();
    if (replaced != null) {
      properties.putAll(replaced.properties());
      properties.keySet().removeIf(key -> key.startsWith(ViewDefinition.QUERY_PROPERTIES));
      properties.keySet().removeIf(key -> key.startsWith(SqlTypes.DECLARED_TYPE));
      if (!view.sql().keySet().containsAll(replaced.sql().keySet())) {
        properties.put(ViewProperties.REPLACE_DROP_DIALECT_ALLOWED, "true");
      }
      schema =
          new Schema(
              schema.columns().stream()
                  .map(
                      field -> {
                        NestedField old = replaced.schema().asStruct().field(field.name());
                        return old == null ? field : documented(field, old.doc());
                      })
                  .toList());
    }
    properties.putAll(columns.properties());
    properties.putAll(view.properties());
    return new StoredView(
        schema,
        view.sql(),
        view.defaultCatalog(),
        Namespace.of(view.defaultNamespace().toArray(String[]::new)),
        properties);
  }

  /** A view stores no values, so the nearest of Iceberg's types will do for one that it lacks. */
  private static DataType held(DataType type) {
    return switch (type.kind()) {
      case INTERVAL -> DataType.TEXT;
      case ARRAY -> DataType.array(held(type.element()));
      case NUMERIC -> type.form() == NumericForm.FIXED ? type : DataType.NUMERIC;
      default -> type.equals(DataType.character(0)) ? DataType.TEXT : type;
    };
  }

  /** With a null column, the comment is the view's own. A null comment removes it. */
  public static StoredView commented(
      StoredView view, @Nullable String column, @Nullable String comment) {
    if (column != null) {
      return withColumn(view, column, field -> documented(field, comment));
    }
    Map<String, String> properties = new HashMap<>(view.properties());
    properties.compute(ViewProperties.COMMENT, (key, old) -> comment);
    return new StoredView(
        view.schema(), view.sql(), view.defaultCatalog(), view.defaultNamespace(), properties);
  }

  public static StoredView renamed(StoredView view, String column, String to) {
    return withColumn(view, column, field -> NestedField.from(field).withName(to).build());
  }

  private static NestedField documented(NestedField field, @Nullable String comment) {
    return NestedField.from(field).withDoc(comment).build();
  }

  private static StoredView withColumn(
      StoredView view, String column, UnaryOperator<NestedField> change) {
    return new StoredView(
        new Schema(
            view.schema().columns().stream()
                .map(field -> field.name().equals(column) ? change.apply(field) : field)
                .toList()),
        view.sql(),
        view.defaultCatalog(),
        view.defaultNamespace(),
        view.properties());
  }
}
