package io.lakegate.agent.trash;

import io.lakegate.agent.cleanup.StoredFile;
import io.lakegate.agent.cleanup.TrashFolder;
import io.lakegate.agent.config.Units;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.TrashEntry;
import io.lakegate.agent.store.TrashEntry.Kind;
import io.lakegate.agent.store.TrashEntry.State;
import io.lakegate.agent.store.TrashLog;
import io.lakegate.agent.trash.Trash.Item;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings entries back, and never replaces what has taken a name or a path since. Thread-safe. */
final class Restorer {
  private static final Logger LOG = LoggerFactory.getLogger(Restorer.class);

  private final Lakehouse lake;
  private final TrashLog log;
  private final TrashEntries entries;
  private final Purger purger;
  private final InstantSource clock;

  Restorer(Lakehouse lake, TrashLog log, TrashEntries entries, Purger purger, InstantSource clock) {
    this.lake = lake;
    this.log = log;
    this.entries = entries;
    this.purger = purger;
    this.clock = clock;
  }

  /** See {@link Trash#restore}. */
  Item restore(
      List<TableName> meanings,
      @Nullable String id,
      UnaryOperator<TableName> renamed,
      Cancellation cancellation,
      Runnable changed) {
    TrashEntry chosen = choose(meanings, id);
    TableName target = renamed.apply(chosen.table());
    Instant start = clock.instant();
    Item restored =
        entries
            .locked(
                chosen.id(),
                cancellation,
                held -> {
                  TrashEntry entry =
                      log.find(chosen.id())
                          .filter(entries::isRestorable)
                          .orElseThrow(() -> busy(chosen));
                  return entry.kind() == Kind.TABLE
                      ? restoreTable(entry, target, changed)
                      : restoreFiles(entry, target, held, changed);
                })
            .orElseThrow(() -> busy(chosen));
    purger.record(
        chosen,
        start,
        MaintenanceEvent.Operation.RESTORE,
        MaintenanceEvent.Status.SUCCEEDED,
        "restored "
            + (chosen.kind() == Kind.TABLE
                ? "as " + target
                : Units.count(restored.files(), "file")),
        new MaintenanceEvent.Figures(restored.files(), restored.bytes(), 0));
    return restored;
  }

  private TrashEntry choose(List<TableName> meanings, @Nullable String id) {
    List<TrashEntry> found =
        meanings.stream()
            .flatMap(
                name ->
                    log.of(name).stream()
                        .filter(entry -> id == null || entry.id().equals(id))
                        .filter(entries::isRestorable)
                        .limit(1))
            .toList();
    if (found.isEmpty()) {
      throw new GatewayException(
              id == null ? ErrorCode.UNDEFINED_TABLE : ErrorCode.UNDEFINED_OBJECT,
              "the trash has no entry "
                  + (id == null ? "" : "\"" + id + "\" ")
                  + "of table \""
                  + meanings.get(0)
                  + "\"")
          .withHint("system.trash lists what can be restored.");
    } else if (found.size() > 1) {
      throw new GatewayException(
              ErrorCode.INVALID_NAME,
              "the name may mean " + found.get(0).table() + " or " + found.get(1).table())
          .withHint("Pass the entry's id from system.trash.");
    }
    return found.get(0);
  }

  private Item restoreTable(TrashEntry entry, TableName target, Runnable changed) {
    if (lake.source(target.catalog()).pointer(target).isPresent()) {
      throw new GatewayException(
              ErrorCode.DUPLICATE_TABLE, "relation \"" + target.name() + "\" already exists")
          .withHint("Restore the table under another name, with rename_to.");
    } else if (!log.update(entry.in(State.MOVING, target), entry.state())) {
      throw busy(entry);
    }
    try {
      lake.restoreTable(target, entry.metadataFile());
    } catch (GatewayException e) {
      if (e.code() == ErrorCode.COMMIT_STATE_UNKNOWN) {
        changed.run();
      }
      throw e;
    }
    changed.run();
    log.remove(entry.id());
    return Item.of(entry, target, null);
  }

  private Item restoreFiles(
      TrashEntry entry, TableName target, Cancellation cancellation, Runnable changed) {
    if (!target.equals(entry.table())) {
      throw new GatewayException(
              ErrorCode.INVALID_PARAMETER_VALUE,
              "rename_to is for a dropped table, and this entry holds swept files")
          .withHint("Leave it out, or pass a table's id from system.trash.");
    }
    TrashFolder folder = new TrashFolder(entries.io(entry), entry.location(), entry.id());
    List<StoredFile> files = folder.files(cancellation);
    if (!log.update(entry.in(State.MOVING, target), entry.state())) {
      throw busy(entry);
    }
    for (StoredFile file : files) {
      cancellation.throwIfCancelled();
      if (folder.putBack(file.location(), clock.instant())) {
        changed.run();
      } else {
        LOG.warn(
            "{}: {} stays in the trash, since another file has its path",
            entry.table(),
            file.location());
      }
    }
    int left = entries.recount(entry.in(State.MOVING, target), folder).size();
    if (left > 0) {
      throw new GatewayException(
              ErrorCode.NOT_IN_PREREQUISITE_STATE,
              "restored "
                  + (files.size() - left)
                  + " of "
                  + Units.count(files.size(), "file")
                  + "; other files have taken the paths of the rest")
          .withHint("The server's log names them. Move those files away, and call restore again.");
    }
    return Item.of(entry.holding(files.size(), StoredFile.bytes(files)), target, null);
  }

  private static GatewayException busy(TrashEntry entry) {
    return new GatewayException(
            ErrorCode.COMMIT_CONFLICT,
            "the trash's entry of \"" + entry.table() + "\" is being restored or purged")
        .withHint("Look at system.trash, and try again if it is still there.");
  }
}
