package io.lakegate.agent.store;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The agent's record of its work, and all that it remembers across a restart. */
public interface MaintenanceLog {
  /** Stores an event durably before it returns. */
  void append(MaintenanceEvent event);

  void append(LayoutOutcome outcome);

  /** The outcomes of one table's rewrites, last appended first. */
  List<LayoutOutcome> newestOutcomes(String tableId, int limit);

  /** The events of one table, last appended first. */
  List<MaintenanceEvent> newest(String tableId, int limit);

  TrashLog trash();

  /** Who paused the agent, and when. */
  record Pause(String by, Instant at) {}

  Optional<Pause> pause();

  /** Null resumes. A pause that stands is not replaced. */
  void setPause(@Nullable Pause pause);
}
