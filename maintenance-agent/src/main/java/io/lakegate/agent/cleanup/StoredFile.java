package io.lakegate.agent.cleanup;

import java.util.Collection;

/** A file in a table's storage. */
public record StoredFile(String location, Kind kind, long bytes) {
  /** In the order of deletion, so that no file goes before those that it lists. */
  public enum Kind {
    DATA,
    POSITION_DELETES,
    EQUALITY_DELETES,
    MANIFEST,
    MANIFEST_LIST,
    STATISTICS,
    ORPHAN,
    METADATA
  }

  public static long bytes(Collection<StoredFile> files) {
    return files.stream().mapToLong(StoredFile::bytes).sum();
  }
}
