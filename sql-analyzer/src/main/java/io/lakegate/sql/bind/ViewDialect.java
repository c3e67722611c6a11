package io.lakegate.sql.bind;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The dialects in which a view's query can be read, the best understood first. */
enum ViewDialect {
  POSTGRESQL,
  MYSQL,
  TRINO,
  SPARK;

  /** Its name in a view's metadata. */
  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether only a part of it is understood. */
  boolean isForeign() {
    return this == TRINO || this == SPARK;
  }

  Optional<String> in(Map<String, String> queries) {
    return queries.entrySet().stream()
        .filter(query -> query.getKey().equalsIgnoreCase(label()))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
