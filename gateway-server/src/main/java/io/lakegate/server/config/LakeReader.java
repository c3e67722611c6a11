package io.lakegate.server.config;

import io.lakegate.api.query.Amounts;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogSecrets;
import io.lakegate.lake.catalog.CatalogType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The sections {@code catalogs} and {@code file-cache}. */
final class LakeReader {
  private static final long MIN_CACHE = 1L << 20;
  private static final List<String> KEYS = List.of("type", "refresh", "properties");
  private static final String UNDER_PROPERTIES =
      "Iceberg's own settings, such as uri, go under properties";

  private enum Type {
    EMBEDDED,
    REST,
    JDBC,
    GLUE,
    NESSIE,
    DYNAMODB,
    S3TABLES
  }

  private LakeReader() {}

  static CatalogConfig catalog(String name, Section section) {
    Type type = section.choice("type", Type.EMBEDDED);
    Duration refresh = section.time("refresh", CatalogConfig.DEFAULT_REFRESH);
    if (type == Type.EMBEDDED) {
      if (section.has("properties")) {
        throw section.error("properties", "an embedded catalog has none; give the catalog's type");
      }
      section.only(KEYS, "for a catalog that exists already, give its type");
      Path folder = Path.of("catalogs", name);
      return new CatalogConfig.Embedded(
          name, folder.resolve("catalog.db"), folder.resolve("warehouse"), refresh);
    } else if (type == Type.JDBC) {
      section.only(List.of("type", "refresh", "properties", "catalog-name"), UNDER_PROPERTIES);
    } else {
      section.only(KEYS, UNDER_PROPERTIES);
    }
    String catalogName = type == Type.JDBC ? section.text("catalog-name", name) : name;
    Map<String, String> properties = section.section("properties").texts(CatalogSecrets::shown);
    String uri = properties.getOrDefault("uri", "");
    if ((type == Type.REST || type == Type.NESSIE)
        && !uri.isBlank()
        && !uri.matches("(?is)https?://.*")) {
      throw section.section("properties").error("uri", "begin it with https:// or http://");
    }
    return section.validated(
        () ->
            new CatalogConfig.External(
                name, CatalogType.valueOf(type.name()), catalogName, properties, refresh));
  }

  static FileCacheConfig fileCache(Section section) {
    section.only("dir", "size");
    long size = section.size("size", FileCacheConfig.DEFAULT_BYTES);
    if (size < MIN_CACHE) {
      throw section.error("size", "must be at least " + Amounts.size(MIN_CACHE));
    }
    return new FileCacheConfig(
        section.has("dir") ? section.path("dir", ".") : Path.of("file-cache"), size);
  }
}
