package io.lakegate.agent.trash;

import io.lakegate.agent.cleanup.Deletion;
import io.lakegate.agent.cleanup.KnownTables;
import io.lakegate.agent.cleanup.MetadataFiles;
import io.lakegate.agent.cleanup.Proof;
import io.lakegate.agent.cleanup.StoredFile;
import io.lakegate.agent.cleanup.TrashFolder;
import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.Peers;
import io.lakegate.agent.store.TrashEntry;
import io.lakegate.agent.store.TrashEntry.Disposal;
import io.lakegate.agent.store.TrashEntry.Kind;
import io.lakegate.agent.store.TrashEntry.State;
import io.lakegate.agent.store.TrashLog;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.TrashBin;
import io.lakegate.lake.catalog.TablePointer;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Tables;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes dropped tables and swept files, and gives them back. An entry is always stored before the
 * change that it records, and removed after the one that ends it. Thread-safe.
 */
public final class Trash implements TrashBin {
  private static final Logger LOG = LoggerFactory.getLogger(Trash.class);

  /**
   * An entry that can be restored.
   *
   * @param purgeAt null if it stays until someone restores it
   */
  public record Item(
      String id,
      String kind,
      TableName table,
      long files,
      long bytes,
      Instant removedAt,
      @Nullable Instant purgeAt) {
    static Item of(TrashEntry entry, TableName name, @Nullable Instant purgeAt) {
      return new Item(
          entry.id(),
          entry.kind().label(),
          name,
          entry.files(),
          entry.bytes(),
          entry.removedAt(),
          purgeAt);
    }
  }

  /** What the trash takes from the agent. {@code permit} is empty while that is paused. */
  public record Agent(
      Supplier<MaintenanceConfig> config,
      Peers peers,
      Supplier<Optional<Cancellation>> permit,
      Consumer<MaintenanceEvent> events) {}

  private final Lakehouse lake;
  private final TrashLog log;
  private final Agent agent;
  private final InstantSource clock;
  private final TrashEntries entries;
  private final Purger purger;
  private final Restorer restorer;

  public Trash(
      Lakehouse lake, TrashLog log, KnownTables knownTables, Agent agent, InstantSource clock) {
    this.lake = lake;
    this.log = log;
    this.agent = agent;
    this.clock = clock;
    this.entries = new TrashEntries(lake, log, agent.peers(), agent.config());
    this.purger = new Purger(log, entries, knownTables, agent, clock);
    this.restorer = new Restorer(lake, log, entries, purger, clock);
  }

  /** Newest first. */
  public List<Item> list() {
    return log.all().stream()
        .filter(this::mayBeRestorable)
        .map(entry -> Item.of(entry, entry.table(), entries.purgeAt(entry).orElse(null)))
        .toList();
  }

  /** One catalog that is down must not hide the whole trash. */
  private boolean mayBeRestorable(TrashEntry entry) {
    try {
      return entries.isRestorable(entry);
    } catch (GatewayException e) {
      return true;
    }
  }

  /** Reads each table's metadata file and nothing else, so its cost does not grow with the lake. */
  @Override
  public boolean take(List<TablePointer> tables, BooleanSupplier drop) {
    List<TrashEntry> taken = tables.stream().map(this::entryFor).toList();
    return entries.lockedNew(
        taken.stream().map(TrashEntry::id).toList(),
        () -> {
          taken.forEach(log::add);
          // After a failure the entries stay as they are, since the drop may have happened.
          boolean dropped = drop.getAsBoolean();
          taken.forEach(entry -> settle(entry, dropped));
          return dropped;
        });
  }

  private void settle(TrashEntry entry, boolean dropped) {
    try {
      if (!dropped) {
        log.remove(entry.id());
        return;
      }
      log.update(entry.in(State.HELD, entry.table()), State.MOVING);
      log.of(entry.table()).stream()
          .filter(old -> !old.id().equals(entry.id()))
          .filter(old -> old.holdsTable() && old.tableId().equals(entry.tableId()))
          .filter(
              old -> old.state() == State.MOVING || old.metadataFile().equals(entry.metadataFile()))
          .forEach(old -> log.remove(old.id()));
    } catch (GatewayException e) {
      LOG.warn("The trash's entry for {} will be settled later: {}", entry.table(), e.getMessage());
    }
  }

  private TrashEntry entryFor(TablePointer table) {
    TableName name = table.name();
    String file = table.metadataFile();
    TableMetadata metadata;
    try {
      metadata = table.loaded() != null ? table.loaded() : MetadataFiles.table(table.io(), file);
    } catch (MetadataFiles.Damaged e) {
      LOG.warn("{} is dropped without its files being known: {}", name, e.getMessage());
      return entry(Kind.TABLE, name, file, file, file, disposal(name, file), 0, 0);
    }
    Snapshot current = metadata.currentSnapshot();
    long files =
        Tables.count(current, SnapshotSummary.TOTAL_DATA_FILES_PROP)
            + Tables.count(current, SnapshotSummary.TOTAL_DELETE_FILES_PROP);
    long bytes = Tables.count(current, SnapshotSummary.TOTAL_FILE_SIZE_PROP);
    String location = metadata.location();
    Disposal disposal =
        Deletion.isCollectable(metadata) ? disposal(name, location) : Disposal.NEVER;
    return entry(
        Kind.TABLE, name, TableState.idOf(metadata), location, file, disposal, files, bytes);
  }

  private Disposal disposal(TableName name, String location) {
    return lake.source(name.catalog()).isInOwnWarehouse(location)
        ? Disposal.AFTER_RETENTION
        : Disposal.IF_POLICY_SAYS;
  }

  @Override
  public void afterDropping(List<TableName> tables) {
    try {
      List<TrashEntry> due =
          tables.stream()
              .filter(
                  table ->
                      agent.config().get().policyFor(table).get(Setting.KEEP_TRASH_FOR).isZero())
              .flatMap(table -> log.of(table).stream())
              .toList();
      if (!due.isEmpty()) {
        agent.permit().get().ifPresent(permit -> purger.run(due, permit));
      }
    } catch (RuntimeException e) {
      LOG.warn("The files of {} are left to the next pass", tables, e);
    }
  }

  /** Frees what is due, and settles what a crash has left. */
  public void purge(Cancellation cancellation) {
    purger.run(log.all(), cancellation);
  }

  /** Moves a sweep's orphans here. */
  public Deletion sweep(TableName name, String tableId, Table table, Proof orphans) {
    if (orphans.free().isEmpty()) {
      return orphans.dryRun();
    }
    int files = orphans.free().size();
    long bytes = StoredFile.bytes(orphans.free());
    TrashEntry entry =
        entry(
            Kind.FILES,
            name,
            tableId,
            table.location(),
            "",
            Disposal.AFTER_RETENTION,
            files,
            bytes);
    TrashFolder folder = new TrashFolder(table.io(), entry.location(), entry.id());
    return entries.lockedNew(
        List.of(entry.id()),
        () -> {
          log.add(entry);
          Deletion moved = orphans.moveInto(folder);
          entries.recount(entry, folder);
          return moved;
        });
  }

  /**
   * Brings an entry back.
   *
   * @param meanings the names that the caller may mean
   * @param id null for the newest entry
   * @param renamed gives the name to restore a table under, from the one that it had
   * @param changed runs if the lake has, or may have, changed
   */
  public Item restore(
      List<TableName> meanings,
      @Nullable String id,
      UnaryOperator<TableName> renamed,
      Cancellation cancellation,
      Runnable changed) {
    return restorer.restore(meanings, id, renamed, cancellation, changed);
  }

  private TrashEntry entry(
      Kind kind,
      TableName name,
      String id,
      String location,
      String file,
      Disposal disposal,
      long files,
      long bytes) {
    // To the precision that is stored, so that an entry with no retention is due at once.
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    String entryId = UUID.randomUUID().toString();
    return new TrashEntry(
        entryId, kind, State.MOVING, name, id, location, file, disposal, files, bytes, now, name);
  }
}
