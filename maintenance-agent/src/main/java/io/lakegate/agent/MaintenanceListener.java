package io.lakegate.agent;

import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.api.table.TableName;
import java.util.List;

/** Follows the agent's work. It is called on the agent's thread, and must not block or throw. */
public interface MaintenanceListener {
  MaintenanceListener NONE = new MaintenanceListener() {};

  /**
   * A rewrite begins. One call of {@link #recorded} for the same table follows.
   *
   * @param sortKey empty for a bin-pack
   */
  default void rewriting(TableName table, List<String> sortKey, String reason) {}

  /** The share of that rewrite that is done. It comes often, and from the rewrite's threads. */
  default void progress(TableName table, double share) {}

  /** An event has been stored. */
  default void recorded(MaintenanceEvent event) {}
}
