package io.lakegate.lake;

import com.google.common.collect.Lists;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.commit.Turn;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A session's changes to the lake, which nobody else sees until {@link #commit}. One transaction
 * begins where the last has ended, and only temporary tables pass from one to the next. For one
 * thread at a time, though its views may be read on others.
 */
public final class LakeTransaction implements AutoCloseable {
  /** No orphan sweep takes a file that is less than a day old, so a commit never lacks one. */
  public static final Duration MAX_AGE = Duration.ofHours(23);

  private static final Logger LOG = LoggerFactory.getLogger(LakeTransaction.class);

  /** A state to go back to. */
  public static final class Savepoint {
    private final Draft draft;

    private Savepoint(Draft draft) {
      this.draft = draft;
    }
  }

  private final Lakehouse lakehouse;
  private final boolean commitsEachChange;
  private final StagedFiles staged = new StagedFiles();
  private final Set<Long> builtOn = ConcurrentHashMap.newKeySet();

  /** The schemas that a catalog needed before it would stage a table in them. */
  private final Set<SchemaName> madeEarly = new LinkedHashSet<>();

  /** The folders on this machine that are to go once they are empty. */
  private final Set<Path> folders = new HashSet<>();

  private Draft atStart = Draft.EMPTY;
  private volatile Draft draft = Draft.EMPTY;
  private volatile @Nullable CommittedLake repeated;
  private @Nullable Instant writingSince;

  LakeTransaction(Lakehouse lakehouse, boolean commitsEachChange) {
    this.lakehouse = lakehouse;
    this.commitsEachChange = commitsEachChange;
  }

  /** A view for one statement. It is cheap, and holds nothing that needs closing. */
  public LakeView view() {
    CommittedLake held = repeated;
    return new LakeView(this, held == null ? new CommittedLake(lakehouse) : held);
  }

  /** Until the transaction ends, its views show no later commit than this one does. */
  public void repeatReadsOf(LakeView first) {
    if (repeated == null) {
      first.committed().outlastStatement();
      repeated = first.committed();
      lakehouse.openTransactions().add(this);
    }
  }

  /** Whether a commit would change the lake. */
  public boolean hasChanges() {
    return draft.changesLake();
  }

  /** Whether there is anything to commit or roll back, in temporary tables too. */
  public boolean hasWritten() {
    return writingSince != null;
  }

  public Savepoint savepoint() {
    return new Savepoint(draft);
  }

  /** For a savepoint of this transaction. Files are deleted only when that ends. */
  public synchronized void rollbackTo(Savepoint savepoint) {
    draft = savepoint.draft;
  }

  /**
   * Ends the transaction, whatever happens.
   *
   * @throws GatewayException with {@link ErrorCode#COMMIT_STATE_UNKNOWN} if the changes may have
   *     been made. After any other, none has.
   */
  public void commit() {
    Draft kept = atStart;
    try {
      Draft next = StorageErrors.translating(draft::committed);
      if (draft.changesLake()) {
        requireYoung();
        new Publication(lakehouse, draft, staged, madeEarly).commit();
      }
      madeEarly.removeIf(schema -> draft.schemas().getOrDefault(schema, false));
      kept = next;
    } finally {
      end(kept);
    }
  }

  /** As {@link #commit}, for a transaction of one statement. */
  public void commitStatement() {
    edit(Draft::watchingNothing);
    commit();
  }

  private void requireYoung() {
    if (writingSince != null && writingSince.plus(MAX_AGE).isBefore(lakehouse.clock().instant())) {
      throw new GatewayException(
              ErrorCode.COMMIT_CONFLICT,
              "the transaction began to write more than %d hours ago, so clean-up may have taken its files"
                  .formatted(MAX_AGE.toHours()))
          .withHint("Nothing was written. Commit sooner.");
    }
  }

  public void rollback() {
    end(atStart);
  }

  /** Rolls back, and drops the temporary tables. */
  public void discardTemporaryTables() {
    end(Draft.EMPTY);
  }

  @Override
  public void close() {
    discardTemporaryTables();
  }

  private synchronized void end(Draft kept) {
    draft = kept;
    atStart = kept;
    repeated = null;
    if (writingSince != null || !folders.isEmpty()) {
      staged.deleteAllBut(
          kept.tables().flatMap(table -> table.files().stream()).collect(Collectors.toSet()));
      folders.forEach(LocalFiles::deleteEmptyFolders);
      folders.retainAll(
          kept.tables().map(table -> LocalFiles.path(table.base().metadata().location())).toList());
      Lists.reverse(List.copyOf(madeEarly)).forEach(this::dropIfEmpty);
      madeEarly.clear();
    }
    writingSince = null;
    builtOn.clear();
    lakehouse.openTransactions().remove(this);
  }

  private void dropIfEmpty(SchemaName schema) {
    try {
      lakehouse.catalog(schema.catalog()).dropSchema(schema);
    } catch (RuntimeException e) {
      LOG.warn(
          "The schema {} of a transaction that did not commit stays: {}", schema, e.toString());
    }
  }

  /**
   * Gives a statement that has lost a race a second run that cannot lose to this process again.
   *
   * @param lost the savepoint of the changes that could not be committed
   */
  public <T> T ahead(Savepoint lost, Supplier<T> statement) {
    Set<TableName> tables = lost.draft.changesNames() ? Set.of() : lost.draft.names();
    Turn turn = work -> lakehouse.turns().run(tables, work);
    return turn.call(statement);
  }

  Lakehouse lakehouse() {
    return lakehouse;
  }

  Draft draft() {
    return draft;
  }

  StagedFiles staged() {
    return staged;
  }

  void beginWriting() {
    if (writingSince == null) {
      writingSince = lakehouse.clock().instant();
    }
  }

  /** Runs one call of {@link LakeChanges}, which takes effect whole or not at all. */
  <T> T change(Supplier<T> call) {
    beginWriting();
    Savepoint before = savepoint();
    T result;
    try {
      result = StorageErrors.translating(call);
    } catch (RuntimeException e) {
      rollbackTo(before);
      if (commitsEachChange) {
        rollback();
      }
      throw e;
    }
    if (commitsEachChange) {
      commitStatement();
    }
    return result;
  }

  boolean commitsEachChange() {
    return commitsEachChange;
  }

  synchronized void edit(UnaryOperator<Draft> change) {
    draft = change.apply(draft);
  }

  /** Begins to change a committed table. An expiry spares its snapshot, and all later ones. */
  PendingTable buildOn(TableState table) {
    Snapshot current = table.metadata().currentSnapshot();
    if (current != null && !commitsEachChange) {
      builtOn.add(current.snapshotId());
      lakehouse.openTransactions().add(this);
    }
    return PendingTable.existing(table, staged);
  }

  /** A table's changes on what a statement sees of others' commits. */
  @SuppressWarnings("ReferenceEquality")
  PendingTable rebase(PendingTable table, CommittedLake committed) {
    TableName origin = table.origin();
    if (origin == null) {
      return table;
    }
    TableState now =
        committed
            .table(origin)
            .orElseThrow(() -> Conflicts.conflict(origin, "was dropped or renamed"));
    PendingTable rebased = table.on(now, lakehouse.planner());
    if (rebased != table) {
      edit(all -> all.present().get(table.name()) == table ? all.with(rebased) : all);
    }
    return rebased;
  }

  /** Makes a schema that the transaction creates, with those around it, before it commits. */
  void makeEarly(SchemaName schema) {
    OpenCatalog catalog = lakehouse.catalog(schema.catalog());
    draft.schemas().entrySet().stream()
        .filter(each -> each.getValue() && each.getKey().catalog().equals(schema.catalog()))
        .map(Map.Entry::getKey)
        .filter(each -> (schema.name() + ".").startsWith(each.name() + "."))
        .filter(each -> !madeEarly.contains(each) && !catalog.names().hasSchema(each))
        .sorted(Comparator.comparing(SchemaName::name))
        .forEach(
            each -> {
              catalog.createSchema(each);
              madeEarly.add(each);
            });
  }

  boolean isMadeEarly(SchemaName schema) {
    return madeEarly.contains(schema);
  }

  void tidyLater(String location) {
    folders.add(LocalFiles.path(location));
  }

  Stream<Long> snapshots() {
    CommittedLake held = repeated;
    return Stream.concat(builtOn.stream(), held == null ? Stream.empty() : held.snapshots());
  }
}
