package io.lakegate.agent.store;

import io.lakegate.api.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that the agent did to a table, failed to do, or would do.
 *
 * @param tableId Iceberg's table UUID
 * @param sortKey the columns that the rows were, or would be, sorted by; empty for a bin-pack
 * @param reason why, in a sentence or two for an operator; after a failure, what went wrong
 * @param before the files that were, or would be, rewritten or deleted
 * @param after the files that replaced them; null unless the status is {@link Status#SUCCEEDED}
 * @param snapshotId the snapshot committed, if there is one
 */
public record MaintenanceEvent(
    String id,
    Instant startedAt,
    Duration duration,
    TableName table,
    String tableId,
    Trigger trigger,
    Operation operation,
    Status status,
    List<String> sortKey,
    String reason,
    Figures before,
    @Nullable Figures after,
    @Nullable Long snapshotId) {

  /** The table's mode, or an explicit call. */
  public enum Trigger {
    MANUAL,
    SCHEDULED,
    ADAPTIVE,
    CALL;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public enum Operation {
    /** Looking at a table, before any rewrite was decided on. */
    INSPECT,
    /** Declaring a new layout, and rewriting files in it. */
    SORT,
    /** Merging small or unsorted files, in the declared order if there is one. */
    COMPACT,
    /** Trying layouts on a temporary branch, or removing one that a crash left. */
    SIMULATE,
    EXPIRE_SNAPSHOTS,
    /** Expiring the snapshots that still hold deleted rows, ahead of their retention. */
    ERASE,
    REMOVE_ORPHANS,
    /** Merging position deletes, and dropping delete files that apply to nothing. */
    REWRITE_DELETES,
    REWRITE_MANIFESTS,
    STATISTICS,
    /** Making, moving or dropping a tag or a branch, which includes rolling back. */
    CHANGE_REF,
    REGISTER,
    /** Bringing a table or files back from the trash. */
    RESTORE,
    /** Freeing the space of what was in the trash. */
    PURGE;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public enum Status {
    SUCCEEDED,
    /** Not done, because the mode is manual. */
    RECOMMENDED,
    /** Not done, because only a dry run was asked for. */
    DRY_RUN,
    /** Not done, because it cannot be done safely. */
    SKIPPED,
    /** Stopped by a shutdown or by its caller. The table is unchanged. */
    CANCELLED,
    /** The table is unchanged. It will be tried again. */
    FAILED,
    /** The catalog did not say whether the commit landed, so the new files were kept. */
    UNKNOWN;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The size of a set of files. */
  public record Figures(long files, long bytes, long rows) {
    public static final Figures NONE = new Figures(0, 0, 0);
  }
}
