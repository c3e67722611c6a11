package io.lakegate.pipeline.endpoint;

import io.lakegate.api.table.TableName;
import io.lakegate.engine.remote.RemoteSettings;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The Trino cluster that gets whatever an endpoint does not take.
 *
 * @param settings the engine's
 */
public record PassThrough(PooledEngine engine, RemoteSettings settings, Offload offload) {
  /** What the gateway takes. */
  public enum Offload {
    /** The queries whose answers have matched the cluster's. */
    VERIFIED,
    /** Nothing, but it compares answers and counts what it would have taken. */
    SHADOW,
    OFF
  }

  /** Our name for a catalog of the cluster, which folds names to lower case. */
  public Optional<String> ourCatalog(String theirs) {
    return settings.catalogs().entrySet().stream()
        .filter(entry -> entry.getValue().equalsIgnoreCase(theirs))
        .map(Map.Entry::getKey)
        .min(Comparator.naturalOrder());
  }

  /** A table's name on the cluster, if that has it. */
  public Optional<TableName> theirName(TableName ours) {
    return Optional.ofNullable(settings.catalogs().get(ours.catalog()))
        .map(catalog -> catalog.toLowerCase(Locale.ROOT))
        .map(catalog -> new TableName(catalog, ours.schema(), ours.name()));
  }
}
