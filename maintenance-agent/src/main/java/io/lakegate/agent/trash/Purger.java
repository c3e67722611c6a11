package io.lakegate.agent.trash;

import io.lakegate.agent.cleanup.Deletion;
import io.lakegate.agent.cleanup.KnownTables;
import io.lakegate.agent.cleanup.Purge;
import io.lakegate.agent.cleanup.StoredFile;
import io.lakegate.agent.cleanup.TrashFolder;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.config.Units;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.store.MaintenanceEvent.Status;
import io.lakegate.agent.store.TrashEntry;
import io.lakegate.agent.store.TrashEntry.Kind;
import io.lakegate.agent.store.TrashEntry.State;
import io.lakegate.agent.store.TrashLog;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.Tables;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when each entry is purged, and keeps track of what a purge had to leave. Thread-safe. */
final class Purger {
  private static final Logger LOG = LoggerFactory.getLogger(Purger.class);
  private static final int PASSES_AFTER_FAILURE = 10;
  private static final Duration BORROWED_RETRY = Duration.ofDays(1);

  /** How long a drop whose outcome is unknown may still land. */
  private static final Duration IN_DOUBT = Duration.ofHours(1);

  /** A failure is empty for an entry that waits for its borrowers. */
  private record Wait(Instant until, String failure) {}

  private final TrashLog log;
  private final TrashEntries entries;
  private final KnownTables knownTables;
  private final Trash.Agent agent;
  private final InstantSource clock;
  private final Map<String, Wait> waits = new ConcurrentHashMap<>();

  Purger(
      TrashLog log,
      TrashEntries entries,
      KnownTables knownTables,
      Trash.Agent agent,
      InstantSource clock) {
    this.log = log;
    this.entries = entries;
    this.knownTables = knownTables;
    this.agent = agent;
    this.clock = clock;
  }

  /** Takes entries newest first. A failure goes to the maintenance log. */
  void run(List<TrashEntry> candidates, Cancellation cancellation) {
    knownTables.forget();
    boolean lostTable = false;
    for (TrashEntry entry : candidates) {
      Wait wait = waits.get(entry.id());
      if (needsWork(entry) && (wait == null || !clock.instant().isBefore(wait.until()))) {
        lostTable |= attempt(entry, cancellation) && entry.holdsTable();
      }
    }
    if (lostTable) {
      // It may have been the last to borrow the files of one that was purged before it.
      log.all().stream()
          .filter(entry -> entry.state() == State.PURGING && needsWork(entry))
          .forEach(entry -> attempt(entry, cancellation));
    }
  }

  private boolean needsWork(TrashEntry entry) {
    return entries.isConfigured(entry) && (entry.state() != State.HELD || isDue(entry));
  }

  private boolean isDue(TrashEntry entry) {
    return entries.purgeAt(entry).filter(time -> !time.isAfter(clock.instant())).isPresent();
  }

  /** Whether it was purged, as far as it can be. */
  private boolean attempt(TrashEntry entry, Cancellation cancellation) {
    Instant start = clock.instant();
    try {
      cancellation.throwIfCancelled();
      return entries
          .locked(
              entry.id(),
              cancellation,
              held ->
                  log.find(entry.id())
                      .flatMap(this::settled)
                      .filter(this::needsWork)
                      .map(due -> purge(due, start, held))
                      .isPresent())
          .orElse(false);
    } catch (RuntimeException e) {
      GatewayException shown = StorageErrors.translate(e);
      if (!cancellation.isCancelled()) {
        Instant until =
            start.plus(agent.config().get().interval().multipliedBy(PASSES_AFTER_FAILURE));
        Wait last = waits.put(entry.id(), new Wait(until, shown.getMessage()));
        if (last == null || !last.failure().equals(shown.getMessage())) {
          LOG.warn("The trash's entry {} of {} could not be purged", entry.id(), entry.table(), e);
          record(
              entry,
              start,
              Operation.PURGE,
              shown.code() == ErrorCode.NOT_IN_PREREQUISITE_STATE ? Status.SKIPPED : Status.FAILED,
              shown.getMessage(),
              Figures.NONE);
        }
      }
      return false;
    }
  }

  /** Finishes the record of a move that was cut short. Empty if nothing came of it. */
  private Optional<TrashEntry> settled(TrashEntry entry) {
    if (entry.state() != State.MOVING) {
      return Optional.of(entry);
    } else if (entry.kind() == Kind.FILES) {
      entries.recount(entry, new TrashFolder(entries.io(entry), entry.location(), entry.id()));
    } else if (!entries.isInCatalog(entry)) {
      log.update(entry.in(State.HELD, entry.table()), State.MOVING);
    } else if (clock.instant().isAfter(entry.removedAt().plus(IN_DOUBT))) {
      log.remove(entry.id());
    }
    return log.find(entry.id()).filter(now -> now.state() == State.HELD);
  }

  private Deletion purge(TrashEntry entry, Instant start, Cancellation cancellation) {
    Purge purge = new Purge(entry, entries.io(entry), knownTables, cancellation);
    Runnable begin =
        () -> {
          cancellation.throwIfCancelled();
          if (!log.update(entry.in(State.PURGING, entry.table()), entry.state())) {
            throw new GatewayException(ErrorCode.COMMIT_CONFLICT, "the entry is being restored");
          }
        };
    Deletion deletion =
        entry.kind() == Kind.FILES
            ? purge.files(() -> metadata(entry), start, begin)
            : purge.table(
                log.remains(entry.id()),
                kept -> {
                  begin.run();
                  log.setRemains(entry.id(), kept);
                });
    if (deletion.failed() > 0) {
      throw new GatewayException(
          ErrorCode.IO_ERROR,
          Units.count(deletion.failed(), "file")
              + " could not be deleted; the server's log has the cause");
    } else if (entry.kind() == Kind.TABLE && deletion.kept() > 0) {
      waits.put(entry.id(), new Wait(start.plus(BORROWED_RETRY), ""));
    } else {
      log.remove(entry.id());
      waits.remove(entry.id());
    }
    if (entry.state() != State.PURGING || !deletion.files().isEmpty()) {
      record(
          entry,
          start,
          Operation.PURGE,
          Status.SUCCEEDED,
          "deleted "
              + Units.count(deletion.files().size(), "file")
              + " that had been in the trash since "
              + entry.removedAt().truncatedTo(ChronoUnit.SECONDS)
              + deletion.keptInWords(),
          new Figures(deletion.files().size(), StoredFile.bytes(deletion.files()), 0));
    }
    return deletion;
  }

  private @Nullable TableMetadata metadata(TrashEntry entry) {
    return entries.live(entry, entry.table()).map(table -> Tables.metadata(table)).orElse(null);
  }

  void record(
      TrashEntry entry,
      Instant start,
      Operation operation,
      Status status,
      String reason,
      Figures files) {
    try {
      agent
          .events()
          .accept(
              new MaintenanceEvent(
                  UUID.randomUUID().toString(),
                  start,
                  Duration.between(start, clock.instant()),
                  entry.table(),
                  entry.tableId(),
                  operation == Operation.RESTORE
                      ? MaintenanceEvent.Trigger.CALL
                      : MaintenanceEvent.Trigger.valueOf(
                          agent.config().get().policyFor(entry.table()).get(Setting.MODE).name()),
                  operation,
                  status,
                  List.of(),
                  reason,
                  files,
                  status == Status.SUCCEEDED ? Figures.NONE : null,
                  null));
    } catch (RuntimeException e) {
      LOG.error("An event of {} could not be recorded", entry.table(), e);
    }
  }
}
