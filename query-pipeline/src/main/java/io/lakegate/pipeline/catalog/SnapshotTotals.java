package io.lakegate.pipeline.catalog;

import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** The figures in a snapshot's summary, which its writer is free to leave out. */
public final class SnapshotTotals {
  private SnapshotTotals() {}

  /** Null if it is unknown. A table with no snapshot has 0 of everything. */
  public static @Nullable Long of(@Nullable Snapshot snapshot, String key) {
    if (snapshot == null) {
      return 0L;
    }
    String text = snapshot.summary() == null ? null : snapshot.summary().get(key);
    return text != null && text.matches("\\d{1,18}") ? Long.valueOf(text) : null;
  }
}
