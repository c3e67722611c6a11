package io.lakegate.agent.work;

import io.lakegate.api.table.TableName;
import java.util.List;

/** Follows rewrites. It must not block or throw. */
public interface RewriteListener {
  /**
   * A rewrite begins. One event of the same table follows.
   *
   * @param sortKey empty for a bin-pack
   */
  default void rewriting(TableName table, List<String> sortKey, String reason) {}

  /** The share of that rewrite that is done. It comes often, and from the rewrite's threads. */
  default void progress(TableName table, double share) {}
}
