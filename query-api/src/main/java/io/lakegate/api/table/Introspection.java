package io.lakegate.api.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that read the system catalogs, as one statement sees those. Thread-safe. */
public interface Introspection {
  String PG_CATALOG = "pg_catalog";
  String INFORMATION_SCHEMA = "information_schema";

  /**
   * The key under which rendered SQL calls back, with the {@link #handle}, the function's name and
   * its arguments.
   */
  String HOST_KEY = "catalog";

  // Field ids that no column has. In a scan's filter they stand for what joins tell about the
  // relation that a row describes.
  int RELATION_NAME = 10_001;
  int SCHEMA_NAME = 10_002;
  int SCHEMA_OID = 10_003;

  // The same, about the table whose index a row describes.
  int OWNER_NAME = 10_004;
  int OWNER_OID = 10_005;

  /** The schemas of Trino's catalog {@code system} count as nested ones of every catalog. */
  static boolean isCatalogSchema(String name) {
    return switch (name) {
      case PG_CATALOG, INFORMATION_SCHEMA -> true;
      case "system.information_schema", "system.jdbc", "system.metadata" -> true;
      default -> false;
    };
  }

  /** Names this statement's view of the catalogs in rendered SQL. */
  String handle();

  /** Computes a function. Values travel in their text form. */
  @Nullable String call(String function, List<String> arguments);
}
