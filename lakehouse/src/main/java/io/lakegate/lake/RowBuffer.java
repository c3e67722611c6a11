package io.lakegate.lake;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Inserted rows that are in no file yet. They never change: a savepoint keeps the buffer of its
 * time, which later ones share.
 */
final class RowBuffer {
  private final @Nullable RowBuffer earlier;
  private final List<List<@Nullable Object>> rows;
  private final long bytes;
  private final RowWriter writer;

  /** Shared with all earlier and later buffers, so it may have those of rows that were undone. */
  private final KeyValues keys;

  private @Nullable RowChange written;

  RowBuffer(
      @Nullable RowBuffer earlier,
      List<List<@Nullable Object>> rows,
      long bytes,
      RowWriter writer,
      KeyValues keys) {
    this.keys = earlier == null ? new KeyValues() : earlier.keys;
    this.keys.addAll(keys);
    this.earlier = earlier;
    this.rows = rows;
    this.bytes = bytes + (earlier == null ? 0 : earlier.bytes);
    this.writer = writer;
  }

  KeyValues keys() {
    return keys;
  }

  long bytes() {
    return bytes;
  }

  /**
   * Always the same files, since a statement may go on to delete rows of those that it has read.
   */
  synchronized RowChange write(Table table, StagedFiles staged, String origin) {
    if (written == null) {
      Deque<List<List<@Nullable Object>>> parts = new ArrayDeque<>();
      for (RowBuffer each = this; each != null; each = each.earlier) {
        parts.addFirst(each.rows);
      }
      written =
          RowChange.adding(writer.write(table, parts.stream().flatMap(List::stream).toList()))
              .conflictingWith(keys.filter());
      staged.add(written, table.io(), origin);
    }
    return written;
  }
}
