package io.lakegate.api.table;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg view, as one user may read it.
 *
 * @param columns as declared. Their names are the view's, whatever the query calls them
 * @param sql the query, by dialect
 * @param defaultCatalog in the writer's naming; with {@code defaultNamespace}, where the query's
 *     bare names are looked up
 * @param catalogs the gateway's catalog for each name that other engines know it by
 */
public record ViewDefinition(
    List<TableColumn> columns,
    Map<String, String> sql,
    @Nullable String defaultCatalog,
    List<String> defaultNamespace,
    Map<String, String> properties,
    Map<String, String> catalogs,
    Guards guards) {

  /** Starts the names of the properties that belong to the query, and are replaced with it. */
  public static final String QUERY_PROPERTIES = "lakegate.query.";

  /**
   * The reader's guards that match the view's own name. Those of its tables apply at their scans.
   *
   * @param any whether anything at all is hidden from the reader
   * @param masks by the column's name
   */
  public record Guards(boolean any, Map<String, Mask> masks, Set<String> rowFilters) {
    public static final Guards NONE = new Guards(false, Map.of(), Set.of());
  }

  public ViewDefinition under(Guards readers) {
    return new ViewDefinition(
        columns, sql, defaultCatalog, defaultNamespace, properties, catalogs, readers);
  }
}
