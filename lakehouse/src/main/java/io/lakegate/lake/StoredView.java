package io.lakegate.lake;

import com.google.common.collect.Sets;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.EnvironmentContext;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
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

  static StoredView of(ViewMetadata view) {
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

  /** The metadata of a new view. */
  ViewMetadata at(String location) {
    return ViewMetadata.builder()
        .setLocation(location)
        .setProperties(properties)
        .setCurrentVersion(version(1), schema)
        .build();
  }

  /** The metadata of a view that gets this as its next version. */
  ViewMetadata replacing(ViewMetadata base) {
    int last = base.versions().stream().mapToInt(ViewVersion::versionId).max().orElse(0);
    try {
      return ViewMetadata.buildFrom(base)
          .removeProperties(
              Sets.difference(base.properties().keySet(), properties.keySet()).immutableCopy())
          .setProperties(properties)
          .setCurrentVersion(version(last + 1), schema)
          .build();
    } catch (IllegalStateException lossOfDialect) {
      throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "the view cannot be replaced, since other engines would lose their SQL for it",
              lossOfDialect)
          .withHint("Drop the view, and create it again.");
    }
  }

  private ViewVersion version(int id) {
    ImmutableViewVersion.Builder version =
        ImmutableViewVersion.builder()
            .versionId(id)
            .schemaId(schema.schemaId())
            .defaultCatalog(defaultCatalog)
            .defaultNamespace(defaultNamespace)
            .timestampMillis(System.currentTimeMillis())
            .putAllSummary(EnvironmentContext.get());
    sql.forEach(
        (dialect, text) ->
            version.addRepresentations(
                ImmutableSQLViewRepresentation.builder().dialect(dialect).sql(text).build()));
    return version.build();
  }

  /** A catalog may add properties of its own. */
  boolean isIn(StoredView stored) {
    return sql.equals(stored.sql)
        && schema.sameSchema(stored.schema)
        && stored.properties.entrySet().containsAll(properties.entrySet());
  }
}
