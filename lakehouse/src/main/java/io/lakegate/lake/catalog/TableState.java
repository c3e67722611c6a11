package io.lakegate.lake.catalog;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.TableVersion;
import io.lakegate.lake.type.SqlTypes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** One version of a table's metadata. Immutable. */
public final class TableState {
  private final TableName name;
  private final TableMetadata metadata;
  private final FileIO io;
  private final boolean shared;
  private final long provisionalRowIds;
  private final Map<Integer, TableSchema> schemas = new ConcurrentHashMap<>();
  private final Map<Long, List<ManifestFile>> manifests = new ConcurrentHashMap<>();

  TableState(TableName name, TableMetadata metadata, FileIO io) {
    this(name, metadata, io, true, Long.MAX_VALUE);
  }

  private TableState(
      TableName name, TableMetadata metadata, FileIO io, boolean shared, long provisionalRowIds) {
    this.name = name;
    this.metadata = metadata;
    this.io = io;
    this.shared = shared;
    this.provisionalRowIds = provisionalRowIds;
  }

  /** A state that only one transaction sees. */
  public static TableState unshared(TableName name, TableMetadata metadata, FileIO io) {
    return unshared(name, metadata, io, Long.MAX_VALUE);
  }

  /** The ids of rows from {@code provisionalRowIds} on may yet go to another writer. */
  public static TableState unshared(
      TableName name, TableMetadata metadata, FileIO io, long provisionalRowIds) {
    return new TableState(name, metadata, io, false, provisionalRowIds);
  }

  /** False if no remote engine could read it, and no other session may be given its rows. */
  public boolean isShared() {
    return shared;
  }

  public boolean isProvisional(@Nullable Long rowId) {
    return rowId != null && rowId >= provisionalRowIds;
  }

  public TableName name() {
    return name;
  }

  public TableMetadata metadata() {
    return metadata;
  }

  public FileIO io() {
    return io;
  }

  /** Iceberg's table UUID; for a format 1 table that has none, the location. */
  public String id() {
    return idOf(metadata);
  }

  public static String idOf(TableMetadata table) {
    return Objects.requireNonNullElse(table.uuid(), table.location());
  }

  /** A snapshot's manifests, newest first. */
  public List<ManifestFile> manifests(Snapshot snapshot) {
    List<ManifestFile> known = manifests.get(snapshot.snapshotId());
    if (known != null) {
      return known;
    }
    // A snapshot reads and keeps its manifest list on first use, without any locking of its own.
    Supplier<List<ManifestFile>> read =
        () -> manifests.computeIfAbsent(snapshot.snapshotId(), id -> snapshot.allManifests(io));
    return LocalFiles.isRemote(metadata.location()) ? Waits.cancellable(read) : read.get();
  }

  /** A read-only table that stays at this state. */
  public Table table() {
    return Tables.over(new StaticTableOperations(metadata, io, null), name.toString());
  }

  public TableSchema columns(TableVersion version) {
    Schema schema = schema(version);
    return schemas.computeIfAbsent(
        schema.schemaId(), id -> SqlTypes.declared(name.name(), schema, metadata.properties()));
  }

  /** The past is read with the schema of its day; a branch, like the table, with today's. */
  public Schema schema(TableVersion version) {
    Snapshot snapshot = snapshot(version);
    boolean live =
        version instanceof TableVersion.Current
            || (version instanceof TableVersion.Ref ref
                && (snapshot == null || metadata.ref(ref.name()).isBranch()));
    return live || snapshot == null || snapshot.schemaId() == null
        ? metadata.schema()
        : metadata.schemasById().getOrDefault(snapshot.schemaId(), metadata.schema());
  }

  /** Null for a table that has never had rows. */
  public @Nullable Snapshot snapshot(TableVersion version) {
    if (version instanceof TableVersion.Snapshot wanted) {
      return existing(metadata.snapshot(wanted.id()), "snapshot " + wanted.id());
    } else if (version instanceof TableVersion.Ref wanted
        && !wanted.name().equals(SnapshotRef.MAIN_BRANCH)) {
      SnapshotRef ref = metadata.ref(wanted.name());
      return existing(
          ref == null ? null : metadata.snapshot(ref.snapshotId()),
          "branch or tag \"" + wanted.name() + "\"");
    } else if (version instanceof TableVersion.AsOf wanted) {
      Snapshot found = null;
      for (var entry : metadata.snapshotLog()) {
        if (!Instant.ofEpochMilli(entry.timestampMillis()).isAfter(wanted.time())) {
          found = metadata.snapshot(entry.snapshotId());
        }
      }
      return existing(found, "snapshot as old as " + wanted.time());
    }
    return metadata.currentSnapshot();
  }

  private Snapshot existing(@Nullable Snapshot snapshot, String wanted) {
    if (snapshot == null) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_OBJECT, "table \"" + name + "\" has no " + wanted)
          .withHint("The table's \"snapshots\" and \"refs\" metadata tables list its versions.");
    }
    return snapshot;
  }
}
