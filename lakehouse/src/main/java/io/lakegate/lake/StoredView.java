package io.lakegate.lake;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewRepresentation;
import org.apache.iceberg.view.ViewVersion;
import org.jspecify.annotations.Nullable;

/**
 * The current version of an Iceberg view.
 *
 * @param sql its query, by dialect
 * @param defaultCatalog with {@code defaultNamespace}, where the query's bare names are looked up
 */
public record StoredView(
    Schema schema,
    Map<String, String> sql,
    @Nullable String defaultCatalog,
    Namespace defaultNamespace,
    Map<String, String> properties) {

  static StoredView of(View view) {
    ViewVersion version = view.currentVersion();
    Map<String, String> sql = new LinkedHashMap<>();
    for (ViewRepresentation each : version.representations()) {
      if (each instanceof SQLViewRepresentation query) {
        sql.put(query.dialect(), query.sql());
      }
    }
    return new StoredView(
        view.schema(),
        sql,
        version.defaultCatalog(),
        version.defaultNamespace(),
        view.properties());
  }
}
