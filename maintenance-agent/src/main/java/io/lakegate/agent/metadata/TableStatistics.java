package io.lakegate.agent.metadata;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.commit.Commit;
import io.lakegate.lake.commit.Turn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.GenericBlobMetadata;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.PartitionStatsHandler;
import org.apache.iceberg.Partitioning;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Writes the statistics of one snapshot: a Puffin file of sketches, and a file on its partitions.
 */
public final class TableStatistics {

  /** Sketches serve an optimizer until this share of the rows has changed. */
  private static final double STALE_SHARE = 0.1;

  private static final Set<Type.TypeID> NOT_SKETCHED =
      Set.of(Type.TypeID.UNKNOWN, Type.TypeID.GEOMETRY, Type.TypeID.GEOGRAPHY);

  private final Table table;
  private final Snapshot snapshot;
  private final Turn turn;

  public TableStatistics(Table table, Snapshot snapshot, Turn turn) {
    this.table = table;
    this.snapshot = snapshot;
    this.turn = turn;
  }

  /** Whether the current snapshot lacks sketches of nearly the same rows. Reads no file. */
  public static boolean areStale(Table table) {
    Snapshot current = table.currentSnapshot();
    if (current == null
        || Tables.count(current, SnapshotSummary.TOTAL_RECORDS_PROP) == 0
        || table.schema().columns().stream().noneMatch(TableStatistics::canSketch)) {
      return false;
    }
    Set<Long> sketched =
        table.statisticsFiles().stream()
            .map(StatisticsFile::snapshotId)
            .collect(Collectors.toSet());
    long changed = 0;
    for (Snapshot ancestor : SnapshotUtil.currentAncestors(table)) {
      if (sketched.contains(ancestor.snapshotId())) {
        return changed > STALE_SHARE * Tables.count(current, SnapshotSummary.TOTAL_RECORDS_PROP);
      } else if (!DataOperations.REPLACE.equals(ancestor.operation())) {
        changed +=
            Tables.count(ancestor, SnapshotSummary.ADDED_RECORDS_PROP)
                + Tables.count(ancestor, SnapshotSummary.DELETED_RECORDS_PROP)
                + Tables.count(ancestor, SnapshotSummary.ADDED_POS_DELETES_PROP)
                + Tables.count(ancestor, SnapshotSummary.ADDED_EQ_DELETES_PROP);
      }
    }
    return true;
  }

  private static boolean canSketch(NestedField column) {
    return column.type().isPrimitiveType() && !NOT_SKETCHED.contains(column.type().typeId());
  }

  /** The named columns, or with no names all that can be sketched. */
  public List<NestedField> columns(List<String> names) {
    Schema schema =
        isCurrent() ? table.schema() : SnapshotUtil.schemaFor(table, snapshot.snapshotId());
    for (String name : names) {
      NestedField column = schema.asStruct().field(name);
      if (column == null) {
        throw new GatewayException(
            ErrorCode.UNDEFINED_COLUMN, "the table has no top-level column \"" + name + "\"");
      } else if (!canSketch(column)) {
        throw new GatewayException(
            ErrorCode.INVALID_PARAMETER_VALUE,
            "column \"" + name + "\" has the type " + column.type() + ", which has no sketch");
      }
    }
    return schema.columns().stream()
        .filter(column -> canSketch(column) && (names.isEmpty() || names.contains(column.name())))
        .toList();
  }

  private boolean isCurrent() {
    return snapshot.equals(table.currentSnapshot());
  }

  /** The snapshot's own file, if it has all of these sketches. */
  public Optional<StatisticsFile> existingSketches(List<NestedField> columns) {
    return table.statisticsFiles().stream()
        .filter(
            file ->
                file.snapshotId() == snapshot.snapshotId()
                    && ColumnSketches.covers(table, file, columns))
        .findFirst();
  }

  public long bytesToRead(List<NestedField> columns) {
    return new ColumnSketches(table, snapshot, columns).bytesToRead();
  }

  public StatisticsFile writeSketches(List<NestedField> columns, Cancellation cancellation) {

    String location =
        Tables.operations(table)
            .metadataFileLocation(snapshot.snapshotId() + "-" + UUID.randomUUID() + ".stats");
    try (Commit commit = new Commit(table.io())) {
      commit.stage(location);
      List<Blob> blobs = new ColumnSketches(table, snapshot, columns).compute(cancellation);
      PuffinWriter writer =
          Puffin.write(table.io().newOutputFile(location)).createdBy("Lakegate").build();
      try (writer) {
        blobs.forEach(writer::add);
      }
      StatisticsFile file =
          new GenericStatisticsFile(
              snapshot.snapshotId(),
              location,
              writer.fileSize(),
              writer.footerSize(),
              GenericBlobMetadata.from(writer.writtenBlobsMetadata()));
      commit(commit, guarded -> guarded.updateStatistics().setStatistics(file).commit());
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public boolean isPartitioned() {
    return Partitioning.isPartitioned(table);
  }

  /** Empty if the snapshot has no files. */
  public Optional<PartitionStatisticsFile> writePartitions() {
    PartitionStatisticsFile file;
    try {
      file = PartitionStatsHandler.computeAndWriteStatsFile(table, snapshot.snapshotId());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (file != null
        && table.partitionStatisticsFiles().stream()
            .noneMatch(old -> old.path().equals(file.path()))) {
      try (Commit commit = new Commit(table.io())) {
        commit.stage(file.path());
        commit(
            commit,
            guarded -> guarded.updatePartitionStatistics().setPartitionStatistics(file).commit());
      }
    }
    return Optional.ofNullable(file);
  }

  private void commit(Commit commit, Consumer<Table> change) {
    turn.run(
        () ->
            commit.run(
                table,
                base -> {},
                guarded -> {
                  ValidationException.check(
                      guarded.snapshot(snapshot.snapshotId()) != null, "the snapshot has expired");
                  change.accept(guarded);
                  return true;
                }));
  }
}
