package io.lakegate.sql.bind;

import io.lakegate.api.session.ClientDialect;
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

  /** The dialect of clients that it is. Spark's is read by PostgreSQL's grammar. */
  ClientDialect client() {
    return switch (this) {
      case POSTGRESQL, SPARK -> ClientDialect.POSTGRES;
      case MYSQL -> ClientDialect.MYSQL;
      case TRINO -> ClientDialect.TRINO;
    };
  }

  /** Whether it is an engine's, which has recorded its own types for the columns. */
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
