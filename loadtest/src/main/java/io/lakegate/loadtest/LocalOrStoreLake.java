package io.lakegate.loadtest;

import static java.util.stream.Collectors.joining;

import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The catalog {@code lake} in a folder: embedded, or a JDBC one on a MinIO of that folder. */
final class LocalOrStoreLake implements AutoCloseable {
  private record Store(Minio minio, FarRelay relay) {}

  private final Path folder;
  private final @Nullable Store store;

  LocalOrStoreLake(Path folder, boolean onStore) throws IOException, InterruptedException {
    this.folder = Files.createDirectories(folder).toAbsolutePath();
    Minio minio = onStore ? new Minio(this.folder) : null;
    this.store = minio == null ? null : new Store(minio, new FarRelay(minio.port()));
  }

  /** For making tables: a store answers without delay. */
  Lakehouse openNear(Path cache) {
    return open(cache, store == null ? 0 : store.minio().port());
  }

  /** For measuring: a store is behind a {@link FarRelay}. */
  Lakehouse openFar(Path cache) {
    return open(cache, store == null ? 0 : store.relay().port());
  }

  private Lakehouse open(Path cache, int port) {
    CatalogConfig catalog =
        store == null
            ? CatalogConfig.embedded("lake", folder.resolve("catalogs/lake"))
            : new CatalogConfig.External(
                "lake", CatalogType.JDBC, "lake", properties(port), CatalogConfig.DEFAULT_REFRESH);
    return Lakehouse.open(
        List.of(catalog),
        new FileCacheConfig(cache, FileCacheConfig.DEFAULT_BYTES),
        Clock.systemUTC());
  }

  /** The same catalog as {@link #openNear}, for a gateway. */
  String catalogsYaml() {
    return store == null
        ? "data-dir: \"%s\"%n".formatted(folder)
        : properties(store.minio().port()).entrySet().stream()
            .map(entry -> entry.getKey() + ": \"" + entry.getValue() + "\"")
            .collect(joining(", ", "catalogs: {lake: {type: jdbc, properties: {", "}}}\n"));
  }

  private Map<String, String> properties(int port) {
    Map<String, String> properties = new HashMap<>(Minio.properties(port));
    properties.put("uri", "jdbc:sqlite:" + folder.resolve("store.db"));
    properties.put("warehouse", "s3://lake/warehouse");
    properties.put("jdbc.schema-version", "V1");
    properties.put("jdbc.busy_timeout", "30000");
    properties.put("lakegate.timeout-ms", "600000"); // A busy machine must not end the making.
    return properties;
  }

  @Override
  public void close() throws IOException {
    if (store != null) {
      store.minio().close();
      store.relay().close();
    }
  }
}
