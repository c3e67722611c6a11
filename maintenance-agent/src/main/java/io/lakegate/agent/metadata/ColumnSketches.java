package io.lakegate.agent.metadata;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.compactor.LiveRows;
import io.lakegate.lake.catalog.Tables;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.SetOperation;
import org.apache.datasketches.theta.UpdateSketch;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinCompressionCodec;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.puffin.StandardBlobTypes;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Theta sketches of the distinct values of a snapshot's columns. Where rows have only been appended
 * since an earlier snapshot's sketches, just those rows are read.
 */
final class ColumnSketches {
  private final Table table;
  private final Snapshot snapshot;
  private final List<NestedField> columns;
  private final @Nullable StatisticsFile earlier;
  private long bytesToRead;

  ColumnSketches(Table table, Snapshot snapshot, List<NestedField> columns) {
    this.table = table;
    this.snapshot = snapshot;
    this.columns = columns;
    this.earlier = findEarlier();
    if (earlier == null) {
      bytesToRead = Tables.count(snapshot, SnapshotSummary.TOTAL_FILE_SIZE_PROP);
    }
  }

  long bytesToRead() {
    return bytesToRead;
  }

  private @Nullable StatisticsFile findEarlier() {
    Map<Long, StatisticsFile> bySnapshot = new HashMap<>();
    table.statisticsFiles().forEach(file -> bySnapshot.put(file.snapshotId(), file));
    for (Snapshot ancestor : SnapshotUtil.ancestorsOf(snapshot.snapshotId(), table::snapshot)) {
      StatisticsFile file = bySnapshot.get(ancestor.snapshotId());
      if (!Objects.equals(ancestor.schemaId(), table.schema().schemaId())) {
        return null; // A promoted column's values hash differently.
      } else if (file != null
          && ancestor.snapshotId() != snapshot.snapshotId()
          && covers(table, file, columns)) {
        return file;
      } else if (DataOperations.APPEND.equals(ancestor.operation())) {
        bytesToRead += Tables.count(ancestor, SnapshotSummary.ADDED_FILE_SIZE_PROP);
      } else if (!DataOperations.REPLACE.equals(ancestor.operation())) {
        return null;
      }
    }
    return null;
  }

  static boolean covers(Table table, StatisticsFile file, List<NestedField> columns) {
    Set<List<Integer>> sketched =
        file.blobMetadata().stream()
            .filter(blob -> blob.type().equals(StandardBlobTypes.APACHE_DATASKETCHES_THETA_V1))
            .map(blob -> blob.fields())
            .collect(Collectors.toSet());
    return columns.stream().allMatch(column -> sketched.contains(List.of(column.fieldId())))
        && table.io().newInputFile(file.path()).exists();
  }

  /** One blob for each column. */
  List<Blob> compute(Cancellation cancellation) throws IOException {
    List<UpdateSketch> sketches =
        columns.stream()
            .map(column -> UpdateSketch.builder().setFamily(Family.ALPHA).build())
            .toList();
    Schema projection = new Schema(columns);
    try (CloseableIterable<FileScanTask> files =
        earlier == null
            ? table.newScan().useSnapshot(snapshot.snapshotId()).planFiles()
            : table
                .newIncrementalAppendScan()
                .fromSnapshotExclusive(earlier.snapshotId())
                .toSnapshot(snapshot.snapshotId())
                .planFiles()) {
      for (FileScanTask file : files) {
        try (CloseableIterable<Record> rows = LiveRows.of(table, file, projection)) {
          for (Record row : rows) {
            cancellation.throwIfCancelled();
            update(sketches, row);
          }
        }
      }
    }
    Map<List<Integer>, CompactSketch> old = earlier == null ? Map.of() : read(earlier);
    List<Blob> blobs = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      List<Integer> field = List.of(columns.get(i).fieldId());
      CompactSketch sketch =
          earlier == null
              ? sketches.get(i).compact()
              : SetOperation.builder()
                  .buildUnion()
                  .union(requireNonNull(old.get(field)), sketches.get(i));
      blobs.add(
          new Blob(
              StandardBlobTypes.APACHE_DATASKETCHES_THETA_V1,
              field,
              snapshot.snapshotId(),
              snapshot.sequenceNumber(),
              ByteBuffer.wrap(sketch.toByteArray()),
              PuffinCompressionCodec.ZSTD,
              Map.of("ndv", Long.toString(Math.round(sketch.getEstimate())))));
    }
    return blobs;
  }

  private void update(List<UpdateSketch> sketches, Record row) {
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.get(i);
      if (value != null) {
        sketches
            .get(i)
            .update(
                ByteBuffers.toByteArray(Conversions.toByteBuffer(columns.get(i).type(), value)));
      }
    }
  }

  private Map<List<Integer>, CompactSketch> read(StatisticsFile file) throws IOException {
    Map<List<Integer>, CompactSketch> sketches = new HashMap<>();
    try (PuffinReader reader = Puffin.read(table.io().newInputFile(file.path())).build()) {
      var blobs =
          reader.fileMetadata().blobs().stream()
              .filter(blob -> blob.type().equals(StandardBlobTypes.APACHE_DATASKETCHES_THETA_V1))
              .toList();
      for (var blob : reader.readAll(blobs)) {
        sketches.put(
            blob.first().inputFields(),
            CompactSketch.heapify(Memory.wrap(ByteBuffers.toByteArray(blob.second()))));
      }
    }
    return sketches;
  }
}
