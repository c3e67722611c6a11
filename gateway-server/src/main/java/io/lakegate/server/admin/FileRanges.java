package io.lakegate.server.admin;

import io.lakegate.lake.catalog.TableState;
import io.lakegate.server.http.Problem;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * How a table's files overlap on one column.
 *
 * <p>The axis is not the column's values. It has a slot for each greatest set of files that share a
 * value, so files that all overlap fill its width and sorted files form stairs. That draws every
 * type alike, is not squeezed by outliers, and tells nothing about the values.
 *
 * @param before null unless the snapshot before the latest rewrite is still kept
 */
record FileRanges(String column, @Nullable FileLayout before, FileLayout current) {
  private static final int MAX_SHOWN = 500;

  /**
   * The files of one snapshot.
   *
   * @param withoutBounds the files that record none for the column, which are not drawn
   * @param overlap how many files cover a slot, on average: 1 is perfect
   * @param ranges by lower bound; an even sample if there are more than 500
   */
  record FileLayout(
      @Nullable String snapshotId,
      @Nullable Instant committedAt,
      int files,
      int withoutBounds,
      double overlap,
      List<FileRange> ranges) {}

  /** From and to lie between 0 and 1. The bounds themselves are null unless an admin asks. */
  record FileRange(
      double from, double to, long bytes, long rows, @Nullable String low, @Nullable String high) {}

  private static final class Span {
    final Object low;
    final Object high;
    final long bytes;
    final long rows;
    int firstSlot;
    int lastSlot;

    Span(Object low, Object high, DataFile file) {
      this.low = low;
      this.high = high;
      this.bytes = file.fileSizeInBytes();
      this.rows = file.recordCount();
    }
  }

  /** The column that reads filter on most, or else the first that it is sorted by, or any. */
  static String hottest(TableState table, List<ColumnUse> columns) {
    Schema schema = table.metadata().schema();
    List<ColumnUse> ordered =
        columns.stream().filter(each -> isOrdered(schema.findField(each.name()))).toList();
    Optional<String> sortKey =
        table.metadata().sortOrder().fields().stream()
            .findFirst()
            .map(field -> schema.findColumnName(field.sourceId()));
    return ordered.stream()
        .filter(each -> each.filters() > 0)
        .max(Comparator.comparingLong(ColumnUse::filters))
        .map(ColumnUse::name)
        .or(() -> sortKey)
        .or(() -> ordered.stream().findFirst().map(ColumnUse::name))
        .orElseThrow(() -> Problem.badRequest("Name a nested field as the column, such as a.b."));
  }

  static FileRanges of(TableState table, String column, boolean withValues) {
    NestedField field = table.metadata().schema().findField(column);
    if (field == null) {
      throw Problem.notFound("The table has no column \"" + column + "\".");
    } else if (!isOrdered(field)) {
      throw Problem.badRequest("The values of \"" + column + "\" have no order, and so no ranges.");
    }
    Snapshot before = beforeLatestRewrite(table.metadata());
    return new FileRanges(
        column,
        before == null ? null : layout(table, before, field, withValues),
        layout(table, table.metadata().currentSnapshot(), field, withValues));
  }

  private static boolean isOrdered(NestedField field) {
    return switch (field.type().typeId()) {
      case STRUCT, LIST, MAP, VARIANT, GEOMETRY, GEOGRAPHY, UNKNOWN -> false;
      default -> true;
    };
  }

  private static @Nullable Snapshot beforeLatestRewrite(TableMetadata table) {
    Snapshot snapshot = table.currentSnapshot();
    while (snapshot != null && !rewritesData(snapshot)) {
      snapshot = parent(table, snapshot);
    }
    // A large rewrite commits in parts, and the picture is of the table before the first.
    Snapshot before = snapshot == null ? null : parent(table, snapshot);
    while (before != null && rewritesData(before) && parent(table, before) != null) {
      before = parent(table, before);
    }
    return before;
  }

  private static boolean rewritesData(Snapshot snapshot) {
    return DataOperations.REPLACE.equals(snapshot.operation())
        && snapshot.summary() != null
        && snapshot.summary().containsKey(SnapshotSummary.DELETED_FILES_PROP);
  }

  private static @Nullable Snapshot parent(TableMetadata table, Snapshot snapshot) {
    return snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
  }

  private static FileLayout layout(
      TableState table, @Nullable Snapshot snapshot, NestedField field, boolean withValues) {
    List<Span> spans = new ArrayList<>();
    AtomicInteger files = new AtomicInteger();
    Comparator<Object> order = Comparators.forType(field.type().asPrimitiveType());
    DataFiles.forEach(
        table,
        snapshot,
        file -> {
          files.incrementAndGet();
          Object low = bound(file.lowerBounds(), field);
          Object high = bound(file.upperBounds(), field);
          if (low != null && high != null && order.compare(low, high) <= 0) {
            spans.add(new Span(low, high, file));
          }
        });
    spans.sort(
        Comparator.<Span, Object>comparing(span -> span.low, order)
            .thenComparing(span -> span.high, order));
    double slots = Math.max(1, assignSlots(spans, order));
    int shown = Math.min(spans.size(), MAX_SHOWN);
    return new FileLayout(
        snapshot == null ? null : Long.toString(snapshot.snapshotId()),
        snapshot == null ? null : Instant.ofEpochMilli(snapshot.timestampMillis()),
        files.get(),
        files.get() - spans.size(),
        spans.stream().mapToDouble(span -> span.lastSlot - span.firstSlot + 1).sum() / slots,
        IntStream.range(0, shown)
            .mapToObj(i -> spans.get((int) ((long) i * spans.size() / shown)))
            .map(
                span ->
                    new FileRange(
                        span.firstSlot / slots,
                        (span.lastSlot + 1) / slots,
                        span.bytes,
                        span.rows,
                        withValues ? text(field.type(), span.low) : null,
                        withValues ? text(field.type(), span.high) : null))
            .toList());
  }

  /**
   * Takes spans in order of their lower bounds, and returns the number of slots. A slot ends
   * wherever a file does, unless none has begun since the last slot ended. Neighbours that only
   * touch, as sorted files do when a value runs over, count as apart.
   */
  private static int assignSlots(List<Span> spans, Comparator<Object> order) {
    PriorityQueue<Span> open = new PriorityQueue<>(Comparator.comparing(span -> span.high, order));
    int slot = 0;
    for (Span span : spans) {
      boolean ended = false;
      while (!open.isEmpty()
          && order.compare(open.element().high, span.low) <= 0
          && order.compare(open.element().low, span.low) < 0) {
        open.remove().lastSlot = slot;
        ended = true;
      }
      slot += ended ? 1 : 0;
      span.firstSlot = slot;
      open.add(span);
    }
    for (Span span : open) {
      span.lastSlot = slot;
    }
    return spans.isEmpty() ? 0 : slot + 1;
  }

  private static @Nullable Object bound(
      @Nullable Map<Integer, ByteBuffer> bounds, NestedField field) {
    ByteBuffer bound = bounds == null ? null : bounds.get(field.fieldId());
    return bound == null ? null : Conversions.fromByteBuffer(field.type(), bound);
  }

  private static String text(Type type, Object value) {
    return Transforms.identity().toHumanString(type, value);
  }
}
