package io.lakegate.agent.store;

import io.lakegate.api.table.TableName;
import java.util.List;
import java.util.Optional;

/** The entries of the trash, which all replicas share. Each change is durable when it returns. */
public interface TrashLog {
  void add(TrashEntry entry);

  /**
   * Stores an entry's state and figures. Guards that match a table's name must follow it to {@link
   * TrashEntry#liveAs}.
   *
   * @return false, with nothing changed, unless the entry is in the state {@code expected}
   */
  boolean update(TrashEntry entry, TrashEntry.State expected);

  void remove(String id);

  Optional<TrashEntry> find(String id);

  /** Newest first. */
  List<TrashEntry> all();

  /** Those under one name, newest first. */
  List<TrashEntry> of(TableName table);

  /** The files of a purged table that others still refer to. */
  List<String> remains(String id);

  void setRemains(String id, List<String> locations);
}
