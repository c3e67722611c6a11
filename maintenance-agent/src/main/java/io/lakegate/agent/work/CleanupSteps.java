package io.lakegate.agent.work;

import io.lakegate.agent.cleanup.Deletion;
import io.lakegate.agent.cleanup.KnownTables;
import io.lakegate.agent.cleanup.OrphanSweep;
import io.lakegate.agent.cleanup.Retention;
import io.lakegate.agent.cleanup.SnapshotExpiry;
import io.lakegate.agent.cleanup.StoredFile;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.config.Units;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.store.Peers;
import io.lakegate.agent.trash.Trash;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.Tables;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** The two steps that delete files. */
public final class CleanupSteps {
  private final KnownTables knownTables;
  private final Trash trash;
  private final RunningQueries queries;
  private final Peers peers;

  public CleanupSteps(KnownTables knownTables, Trash trash, RunningQueries queries, Peers peers) {
    this.knownTables = knownTables;
    this.trash = trash;
    this.queries = queries;
    this.peers = peers;
  }

  /** What the policy keeps. Where the table's own properties ask for more, they win. */
  public static Retention retention(Job job, Table table) {
    Policy policy = job.policy();
    TableMetadata metadata = Tables.metadata(table);
    long age = keptMillis(policy, metadata);
    int count = metadata.propertyAsInt(TableProperties.MIN_SNAPSHOTS_TO_KEEP, -1);
    if (count < 1 || policy.find(Setting.KEEP_SNAPSHOTS).isPresent()) {
      count = Math.max(count, policy.get(Setting.KEEP_SNAPSHOTS));
    }
    return Retention.since(
        job.now().minusMillis(Math.min(age, job.now().toEpochMilli())),
        count,
        policy.find(Setting.KEEP_REFS_FOR).map(job.now()::minus).orElse(Instant.EPOCH),
        metadata);
  }

  private static long keptMillis(Policy policy, TableMetadata table) {
    long own = table.propertyAsLong(TableProperties.MAX_SNAPSHOT_AGE_MS, -1);
    return own < 0 || policy.find(Setting.KEEP_SNAPSHOTS_FOR).isPresent()
        ? Math.max(own, policy.get(Setting.KEEP_SNAPSHOTS_FOR).toMillis())
        : own;
  }

  /**
   * Until then time alone makes nothing more expire. Refs have their own ages, so there it is now.
   */
  static Instant nextToAge(Job job, TableMetadata table) {
    if (table.refs().size() > 1
        || table.refs().values().stream().anyMatch(main -> main.maxSnapshotAgeMs() != null)) {
      return job.now();
    }
    long kept = keptMillis(job.policy(), table);
    return table.snapshots().stream()
        .map(snapshot -> Instant.ofEpochMilli(snapshot.timestampMillis()).plusMillis(kept))
        .filter(time -> !time.isBefore(job.now()))
        .min(Comparator.naturalOrder())
        .orElse(Instant.MAX);
  }

  /** About how much the policy's expiry would free. */
  long bytesDue(Job job, Table table) {
    return expiry(job, table, peers::reportedSnapshots).bytesDue(retention(job, table));
  }

  /** How many snapshots and refs the policy would expire. Reads no file. */
  int due(Job job, Table table) {
    Retention retention = retention(job, table);
    boolean mayExpire = table.refs().size() > 1;
    for (Snapshot snapshot : table.snapshots()) {
      mayExpire |= snapshot.timestampMillis() < retention.olderThan().toEpochMilli();
    }
    return mayExpire ? expiry(job, table, peers::reportedSnapshots).due(retention) : 0;
  }

  void expireSnapshots(Job job) {
    expireSnapshots(job, table -> retention(job, table));
  }

  public Deletion expireSnapshots(Job job, Function<Table, Retention> retention) {
    return expire(job, Operation.EXPIRE_SNAPSHOTS, retention);
  }

  Deletion expire(Job job, Operation operation, Function<Table, Retention> retention) {
    return job.step(
        operation,
        report -> {
          if (operation != Operation.ERASE) {
            requireKnown(job, Setting.EXPIRE_SNAPSHOTS);
          }
          prepare(job);
          Table table = job.load();
          SnapshotExpiry.Result result =
              job.isDryRun()
                  ? expiry(job, table, peers::reportedSnapshots).dryRun(retention.apply(table))
                  : expiry(job, table, () -> peers.awaitSnapshots(job.cancellation))
                      .run(retention.apply(table), job::inTurn);
          report.idle = result.snapshots().isEmpty() && result.refs().isEmpty();
          describe(
              job,
              report,
              result.snapshots().size()
                  + " of "
                  + Units.count(result.snapshotsBefore(), "snapshot")
                  + (operation == Operation.ERASE ? " held deleted rows" : " had expired")
                  + (result.refs().isEmpty()
                      ? ""
                      : ", as had the refs " + String.join(", ", result.refs())),
              result.deletion());
          if (operation == Operation.ERASE && result.imported() > 0) {
            report.reason +=
                "; " + Units.count(result.imported(), "imported file") + " must be erased by hand";
          }
          return result.deletion();
        });
  }

  /**
   * Deletes what expiries since some time have left behind. False if a query still reads one of
   * their snapshots.
   */
  boolean finishExpiries(Job job, Instant since) {
    return job.step(
        Operation.ERASE,
        report -> {
          prepare(job);
          Optional<Deletion> deletion =
              expiry(job, job.load(), () -> peers.awaitSnapshots(job.cancellation)).finish(since);
          report.idle = deletion.filter(done -> done.files().size() + done.failed() > 0).isEmpty();
          describe(
              job,
              report,
              "an earlier expiry had left its snapshots' files",
              deletion.orElse(Deletion.NONE));
          return deletion.isPresent();
        });
  }

  /**
   * Removes orphan files.
   *
   * @param below a folder to keep to; null for the table's whole location
   * @param maxShare of the location's bytes, beyond which nothing is deleted
   */
  public Deletion removeOrphans(
      Job job, Instant olderThan, @Nullable String below, double maxShare) {
    return job.step(
        Operation.REMOVE_ORPHANS,
        report -> {
          requireKnown(job, Setting.REMOVE_ORPHANS);
          prepare(job);
          Table table = job.load();
          OrphanSweep sweep = new OrphanSweep(job.table(), table, knownTables, job.cancellation);
          OrphanSweep.Found found =
              sweep.find(olderThan, job.now(), below, job.policy().catalog().orphanFolders());
          long bytes = StoredFile.bytes(found.orphans());
          report.before = new Figures(found.orphans().size(), bytes, 0);
          noteLeft(job, below, bytes);
          Deletion deletion =
              job.isDryRun() ? found.proof().dryRun() : remove(job, table, sweep, found, maxShare);
          noteLeft(job, below, job.isDryRun() ? bytes : bytes - StoredFile.bytes(deletion.files()));
          report.idle = found.orphans().isEmpty();
          describe(
              job,
              report,
              Units.count(found.orphans().size(), "file")
                  + " from before "
                  + olderThan.truncatedTo(ChronoUnit.SECONDS)
                  + " belonged to no snapshot",
              deletion);
          return deletion;
        });
  }

  private Deletion remove(
      Job job, Table table, OrphanSweep sweep, OrphanSweep.Found found, double maxShare) {
    if (job.policy().get(Setting.KEEP_TRASH_FOR).isZero()) {
      return sweep.remove(found, maxShare);
    }
    sweep.requirePlausible(found, maxShare);
    return trash.sweep(job.table(), job.tracked.id(), table, found.proof());
  }

  void removeOrphans(Job job) {
    removeOrphans(
        job,
        job.now().minus(job.policy().get(Setting.ORPHAN_AGE)),
        null,
        job.policy().get(Setting.MAX_ORPHAN_SHARE).share());
  }

  private static void noteLeft(Job job, @Nullable String below, long bytes) {
    if (below == null) {
      job.tracked.noteOrphans(bytes);
    }
  }

  /** Even a call leans on the policy, for whatever it leaves unsaid. */
  private static void requireKnown(Job job, Setting<Boolean> step) {
    String doubt = job.policy().catalog().doubts().get(step);
    if (doubt != null) {
      throw new GatewayException(
          ErrorCode.NOT_IN_PREREQUISITE_STATE, "nothing was deleted: " + doubt);
    }
  }

  private void prepare(Job job) {
    Instant doubt = job.tracked.history().inDoubtUntil();
    if (!job.isDryRun() && job.now().isBefore(doubt)) {
      throw new GatewayException(
          ErrorCode.NOT_IN_PREREQUISITE_STATE,
          "nothing was deleted: the outcome of an earlier commit is unknown, and it may land until "
              + doubt.truncatedTo(ChronoUnit.SECONDS));
    }
    if (job.isCall()) {
      knownTables.forget(); // A pass shares one look at the tables among its jobs.
    }
  }

  private SnapshotExpiry expiry(Job job, Table table, Supplier<Set<Long>> readElsewhere) {
    return new SnapshotExpiry(
        job.table(),
        table,
        () -> {
          Set<Long> inUse = new HashSet<>(readElsewhere.get());
          inUse.addAll(queries.snapshotsOf(job.tracked.id()));
          return inUse;
        },
        knownTables,
        job.cancellation);
  }

  private static void describe(Job job, Report report, String finding, Deletion deletion) {
    report.before =
        new Figures(
            deletion.files().size() + deletion.failed(), StoredFile.bytes(deletion.files()), 0);
    report.reason = finding + deletion.keptInWords();
    if (deletion.failed() > 0) {
      job.cancellation.throwIfCancelled();
      throw new GatewayException(
          ErrorCode.IO_ERROR,
          finding
              + ", but "
              + Units.count(deletion.failed(), "file")
              + " could not be deleted; the server's log has the cause");
    }
    report.after = job.isDryRun() ? null : Figures.NONE;
  }
}
