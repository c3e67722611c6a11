package io.lakegate.server.config;

import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogSecrets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The catalogs and the file cache. A relative path in them starts at the data directory. */
public record LakeConfig(List<CatalogConfig> catalogs, FileCacheConfig fileCache) {
  public List<String> names() {
    return catalogs.stream().map(CatalogConfig::name).toList();
  }

  /** The same, with every path absolute. */
  public LakeConfig under(Path dataDir) {
    return new LakeConfig(
        catalogs.stream()
            .map(
                catalog ->
                    catalog instanceof CatalogConfig.Embedded own
                        ? new CatalogConfig.Embedded(
                            own.name(),
                            dataDir.resolve(own.database()),
                            dataDir.resolve(own.warehouse()),
                            own.refresh())
                        : catalog)
            .toList(),
        new FileCacheConfig(dataDir.resolve(fileCache.folder()), fileCache.bytes()));
  }

  /** What no log may show. */
  public List<String> secrets() {
    return catalogs.stream()
        .flatMap(
            catalog ->
                catalog instanceof CatalogConfig.External external
                    ? CatalogSecrets.in(external.properties()).stream()
                    : Stream.empty())
        .toList();
  }
}
