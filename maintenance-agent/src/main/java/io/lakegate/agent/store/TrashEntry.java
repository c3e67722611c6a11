package io.lakegate.agent.store;

import io.lakegate.api.table.TableName;
import java.time.Instant;
import java.util.Locale;

/**
 * A dropped table, or the files of one sweep.
 *
 * @param location the table's
 * @param metadataFile a dropped table's last; empty for files
 * @param files for a table, those of its current snapshot, and likewise its {@code bytes}
 * @param liveAs while a table is {@link State#MOVING}, its name in the catalog if it is there
 */
public record TrashEntry(
    String id,
    Kind kind,
    State state,
    TableName table,
    String tableId,
    String location,
    String metadataFile,
    Disposal disposal,
    long files,
    long bytes,
    Instant removedAt,
    TableName liveAs) {
  public enum Kind {
    TABLE,
    FILES;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public enum State {
    /** On its way in or out. After a crash, the catalog or the storage says how far it got. */
    MOVING,
    HELD,
    /** Past the point where it could be restored. It ends when its last file has gone. */
    PURGING
  }

  /** When its space may be freed. */
  public enum Disposal {
    AFTER_RETENTION,
    /** Only if a policy sets the time, since someone may have registered the files elsewhere. */
    IF_POLICY_SAYS,
    NEVER
  }

  /** Whether a table's files must be kept for it. */
  public boolean holdsTable() {
    return kind == Kind.TABLE && state != State.PURGING;
  }

  public TrashEntry in(State next, TableName name) {
    return new TrashEntry(
        id,
        kind,
        next,
        table,
        tableId,
        location,
        metadataFile,
        disposal,
        files,
        bytes,
        removedAt,
        name);
  }

  /** Held, with what is really there. */
  public TrashEntry holding(long fileCount, long byteCount) {
    return new TrashEntry(
        id,
        kind,
        State.HELD,
        table,
        tableId,
        location,
        metadataFile,
        disposal,
        fileCount,
        byteCount,
        removedAt,
        liveAs);
  }
}
