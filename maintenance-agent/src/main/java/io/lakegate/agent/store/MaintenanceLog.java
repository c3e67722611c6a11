package io.lakegate.agent.store;

import java.util.List;

/** The agent's record of its work, and all that it remembers across a restart. */
public interface MaintenanceLog {
  /** Stores an event durably before it returns. */
  void append(MaintenanceEvent event);

  void append(LayoutOutcome outcome);

  /** The outcomes of one table's rewrites, last appended first. */
  List<LayoutOutcome> newestOutcomes(String tableId, int limit);

  /** The events of one table, last appended first. */
  List<MaintenanceEvent> newest(String tableId, int limit);
}
