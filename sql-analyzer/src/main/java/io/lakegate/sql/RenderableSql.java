package io.lakegate.sql;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.table.Counters;
import io.lakegate.api.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Typed SQL that can be written in each engine's dialect. */
public interface RenderableSql {
  /** What the rendered SQL selects. */
  List<Column> columns();

  /** Whether a result of the rendered SQL stays right for as long as its tables do not change. */
  default boolean isRepeatable() {
    return false;
  }

  default Latitude latitude() {
    return Latitude.UNKNOWN;
  }

  /** For the scans whose indexes pass the test. Of two for one key, the narrower comes first. */
  default List<JoinKeys> joinKeys(IntPredicate scans) {
    return List.of();
  }

  /** Gives what {@link Counters.Use#NEXT} does for a counter's handle. */
  interface Numbers {
    long next(String handle, @Nullable Long given);
  }

  /** The rows as Java values, if it takes no engine to know them. */
  default Optional<List<List<@Nullable Object>>> constantRows(Numbers numbers) {
    return Optional.empty();
  }

  /**
   * Writes SQL that gives PostgreSQL's answer on an engine of this dialect.
   *
   * @throws GatewayException with {@code FEATURE_NOT_SUPPORTED} and the reason, when there is none
   */
  EngineSql render(EngineDialect dialect);

  /** DuckDB's SQL, and what it selects. */
  record TextSql(EngineSql sql, List<Column> columns) {}

  /**
   * For a client that takes every value as PostgreSQL writes it. Some columns may then be {@link
   * TextCarriers}, and some values infinite. Empty if that changes nothing.
   */
  default Optional<TextSql> inText() {
    return Optional.empty();
  }
}
