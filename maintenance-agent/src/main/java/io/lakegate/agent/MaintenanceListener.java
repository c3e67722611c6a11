package io.lakegate.agent;

import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.work.RewriteListener;

/** Follows the agent's work. It is called on the agent's thread, and must not block or throw. */
public interface MaintenanceListener extends RewriteListener {
  MaintenanceListener NONE = new MaintenanceListener() {};

  /** An event has been stored. */
  default void recorded(MaintenanceEvent event) {}
}
