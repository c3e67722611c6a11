package io.lakegate.lake;

import io.lakegate.lake.catalog.CatalogType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** How to reach one catalog. */
public sealed interface CatalogConfig {
  /** The bound on staleness where the configuration gives none. */
  Duration DEFAULT_REFRESH = Duration.ofSeconds(1);

  String name();

  /** The longest that a commit by another process stays unseen. */
  Duration refresh();

  /**
   * Iceberg's JDBC catalog on SQLite. Missing files and folders are created.
   *
   * @param database the SQLite file, which several catalogs may share
   * @param warehouse the folder under which each table gets its own
   */
  record Embedded(String name, Path database, Path warehouse, Duration refresh)
      implements CatalogConfig {}

  /**
   * A catalog that someone else runs.
   *
   * @param catalogName its name to Iceberg, under which a JDBC catalog files its tables
   * @param properties Iceberg's own
   */
  record External(
      String name,
      CatalogType type,
      String catalogName,
      Map<String, String> properties,
      Duration refresh)
      implements CatalogConfig {
    /** Throws {@link IllegalArgumentException} for properties that cannot work. */
    public External {
      properties = Map.copyOf(properties);
      type.complete(properties);
    }

    /** Leaves out the properties, which hold secrets. */
    @Override
    public String toString() {
      return type + " catalog " + name;
    }
  }

  /** An embedded catalog with {@code catalog.db} and {@code warehouse/} in one folder. */
  static CatalogConfig embedded(String name, Path folder) {
    return new Embedded(
        name, folder.resolve("catalog.db"), folder.resolve("warehouse"), DEFAULT_REFRESH);
  }
}
