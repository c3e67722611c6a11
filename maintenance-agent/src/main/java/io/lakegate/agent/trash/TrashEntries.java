package io.lakegate.agent.trash;

import io.lakegate.agent.cleanup.StoredFile;
import io.lakegate.agent.cleanup.TrashFolder;
import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.store.HeldLease;
import io.lakegate.agent.store.Peers;
import io.lakegate.agent.store.TrashEntry;
import io.lakegate.agent.store.TrashEntry.Kind;
import io.lakegate.agent.store.TrashEntry.State;
import io.lakegate.agent.store.TrashLog;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;

/** The entries as they really stand, and the lock on each. Thread-safe. */
final class TrashEntries {
  private final Lakehouse lake;
  private final TrashLog log;
  private final Peers peers;
  private final Supplier<MaintenanceConfig> config;
  private final Set<String> busy = ConcurrentHashMap.newKeySet();

  TrashEntries(Lakehouse lake, TrashLog log, Peers peers, Supplier<MaintenanceConfig> config) {
    this.lake = lake;
    this.log = log;
    this.peers = peers;
    this.config = config;
  }

  /** Empty, without running the work, while anyone else is at the entry. */
  <T> Optional<T> locked(String id, Cancellation outer, Function<Cancellation, T> work) {
    if (!busy.add(id)) {
      return Optional.empty();
    }
    try (HeldLease lease = HeldLease.tryTake(peers, "trash " + id, outer).orElse(null)) {
      return lease == null ? Optional.empty() : Optional.of(work.apply(lease.cancellation()));
    } finally {
      busy.remove(id);
    }
  }

  /** As {@link #locked}, for entries that nobody else knows of yet. */
  <T> T lockedNew(List<String> ids, Supplier<T> work) {
    List<HeldLease> leases = new ArrayList<>();
    busy.addAll(ids);
    try {
      for (String id : ids) {
        leases.add(HeldLease.tryTake(peers, "trash " + id, new Cancellation()).orElseThrow());
      }
      return work.get();
    } finally {
      leases.forEach(HeldLease::close);
      ids.forEach(busy::remove);
    }
  }

  /** By the policy of this moment, so that a change reaches what is in the trash already. */
  Optional<Instant> purgeAt(TrashEntry entry) {
    Policy policy = config.get().policyFor(entry.table());
    Optional<Duration> keep =
        switch (entry.disposal()) {
          case AFTER_RETENTION -> Optional.of(policy.get(Setting.KEEP_TRASH_FOR));
          case IF_POLICY_SAYS -> policy.find(Setting.KEEP_TRASH_FOR);
          case NEVER -> Optional.empty();
        };
    return Stream.concat(keep.stream(), policy.erasureStage().stream())
        .filter(time -> isConfigured(entry) && entry.disposal() != TrashEntry.Disposal.NEVER)
        .min(Comparator.naturalOrder())
        .map(entry.removedAt()::plus);
  }

  boolean isConfigured(TrashEntry entry) {
    return lake.catalogs().contains(entry.table().catalog());
  }

  boolean isRestorable(TrashEntry entry) {
    return entry.state() != State.PURGING && !isInCatalog(entry);
  }

  /** Whether a drop has not happened after all, or a restore has. */
  boolean isInCatalog(TrashEntry entry) {
    return entry.kind() == Kind.TABLE
        && entry.state() == State.MOVING
        && live(entry, entry.liveAs()).isPresent();
  }

  /** The entry's table, if it has that name. */
  Optional<Table> live(TrashEntry entry, TableName name) {
    return (isConfigured(entry) ? lake.load(name) : Optional.<Table>empty())
        .filter(table -> TableState.idOf(Tables.metadata(table)).equals(entry.tableId()));
  }

  /** A table's own storage if it has any, since its credentials may be the only ones. */
  FileIO io(TrashEntry entry) {
    return (entry.kind() == Kind.FILES ? live(entry, entry.table()) : Optional.<Table>empty())
        .map(Table::io)
        .orElseGet(() -> lake.source(entry.table().catalog()).io());
  }

  /** Makes an entry of files say what its folder holds, and ends it if that is nothing. */
  List<StoredFile> recount(TrashEntry entry, TrashFolder folder) {
    List<StoredFile> files = folder.files(new Cancellation());
    if (files.isEmpty()) {
      folder.tidy();
      log.remove(entry.id());
    } else {
      log.update(entry.holding(files.size(), StoredFile.bytes(files)), entry.state());
    }
    return files;
  }
}
