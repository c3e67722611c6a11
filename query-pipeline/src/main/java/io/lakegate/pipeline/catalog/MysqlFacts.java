package io.lakegate.pipeline.catalog;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What MySQL's {@code information_schema} tells of a session and of the server.
 *
 * @param variables the global ones or the session's, as {@code SHOW VARIABLES} gives them
 * @param connections those that this user may see
 */
public record MysqlFacts(
    Function<Boolean, Map<String, String>> variables,
    Supplier<Map<String, String>> status,
    Supplier<List<Connection>> connections) {
  public static final String CHARACTER_SET = "utf8mb4";
  public static final String COLLATION = "utf8mb4_bin";

  /** {@code sql} is null unless the connection is busy and belongs to this user. */
  public record Connection(
      long id,
      String user,
      String host,
      @Nullable String database,
      long seconds,
      boolean busy,
      @Nullable String sql) {}
}
