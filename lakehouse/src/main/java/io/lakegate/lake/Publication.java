package io.lakegate.lake;

import com.google.common.util.concurrent.Uninterruptibles;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.CommitPlan.TablePlan;
import io.lakegate.lake.StepCalls.Call;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.MemoryFiles;
import io.lakegate.lake.catalog.PointerSwap;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.commit.Commit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;

/** Brings a draft into the catalogs: in one atomic call where they have one, or else by journal. */
final class Publication {
  /** Against writers in other processes. Those in this one wait for their turn. */
  private static final int ATTEMPTS = 25;

  private static final long MAX_PAUSE_MILLIS = 1000;

  private final Lakehouse lakehouse;
  private final Draft draft;
  private final StagedFiles staged;
  private final Set<SchemaName> madeEarly;

  Publication(Lakehouse lakehouse, Draft draft, StagedFiles staged, Set<SchemaName> madeEarly) {
    this.lakehouse = lakehouse;
    this.draft = draft;
    this.staged = staged;
    this.madeEarly = madeEarly;
  }

  /** The files that a table refers to, or may, are no longer staged afterwards. */
  void commit() {
    Set<TableName> names = draft.names();
    List<TableName> turns = new ArrayList<>(names);
    if (draft.changesNames()) {
      names.forEach(name -> turns.add(CommitTurns.ofNames(name.catalog())));
      draft.schemas().keySet().forEach(name -> turns.add(CommitTurns.ofNames(name.catalog())));
    }
    try {
      draft.tables().forEach(PendingTable::rows);
      lakehouse
          .turns()
          .run(
              turns,
              () -> {
                names.forEach(lakehouse.journal()::requireSettled);
                keepTrying();
              });
    } catch (RuntimeException e) {
      throw inWords(e);
    }
    lakehouse.bin().afterDropping(List.copyOf(draft.dropped().keySet()));
  }

  private void keepTrying() {
    for (int attempt = 1; ; attempt++) {
      try {
        attempt();
        return;
      } catch (CommitFailedException e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
        long pause =
            ThreadLocalRandom.current().nextLong(Math.min(MAX_PAUSE_MILLIS, 10L << attempt));
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(pause));
      }
    }
  }

  private void attempt() {
    CommitPlan plan = new CommitPlan(lakehouse, draft);
    Map<String, FileIO> written = new HashMap<>();
    boolean mayBeSeen = false;
    try {
      plan.prepare(madeEarly);
      for (TablePlan table : plan.tables) {
        MemoryFiles manifests = table.built().manifests();
        manifests.locations().forEach(location -> written.put(location, table.table().base().io()));
        manifests.store();
      }
    } catch (RuntimeException e) {
      plan.end(!StorageErrors.isTimeout(e));
      written.forEach((location, io) -> TableStorage.discard(io, location));
      throw e;
    }
    try {
      mayBeSeen = true;
      lakehouse.moments().during(plan.before, () -> sendAndEnd(plan, written));
    } catch (RuntimeException e) {
      mayBeSeen = e instanceof CommitStateUnknownException || e instanceof Journal.Undone;
      throw e;
    } finally {
      if (mayBeSeen) {
        plan.tables.forEach(table -> staged.release(table.table().rows().addedLocations()));
      } else {
        written.forEach((location, io) -> TableStorage.discard(io, location));
      }
    }
  }

  private void sendAndEnd(CommitPlan plan, Map<String, FileIO> written) {
    boolean quiet = true;
    try {
      send(plan, written);
    } catch (CommitStateUnknownException e) {
      quiet = false;
      throw e;
    } finally {
      plan.end(quiet);
    }
  }

  private void send(CommitPlan plan, Map<String, FileIO> written) {
    List<Call> calls = CallSequence.of(lakehouse, plan);
    if (calls.size() <= 1) {
      calls.forEach(Call::make);
      return;
    }
    if (plan.catalogs().size() == 1) {
      OpenCatalog catalog = lakehouse.catalog(plan.catalogs().iterator().next());
      Optional<PointerSwap> swap = catalog.source().swap();
      if (swap.isPresent()) {
        new JdbcCommit(catalog, swap.get(), (io, location) -> written.put(location, io))
            .send(plan, lakehouse.bin());
        return;
      } else if (calls.stream()
              .allMatch(call -> call.step().action() == CommitStep.Action.UPDATE_TABLE)
          && updateTogether(catalog, plan, calls.get(0))) {
        return;
      }
    }
    lakehouse.journal().run(calls);
  }

  /** False if the catalog has no call for that. */
  private static boolean updateTogether(OpenCatalog catalog, CommitPlan plan, Call witness) {
    List<TableCommit> commits =
        plan.tables.stream()
            .filter(TablePlan::changesMetadata)
            .map(
                each ->
                    TableCommit.create(
                        LakeCatalog.identifier(each.table().name()), each.base(), each.updated()))
            .toList();
    try {
      Commit.once(() -> catalog.source().commitTogether(commits), witness.lookUp());
      return true;
    } catch (UnsupportedOperationException e) {
      return false;
    }
  }

  private GatewayException inWords(RuntimeException thrown) {
    RuntimeException failure = thrown instanceof Journal.Undone undone ? undone.refusal : thrown;
    String subject =
        Stream.concat(draft.names().stream(), draft.schemas().keySet().stream())
            .map(name -> "\"" + name + "\"")
            .sorted()
            .limit(10)
            .collect(Collectors.joining(", "));
    if (failure instanceof CommitStateUnknownException) {
      return new GatewayException(
              ErrorCode.COMMIT_STATE_UNKNOWN,
              "the commit to "
                  + subject
                  + " may or may not have happened: "
                  + StorageErrors.reason(failure),
              failure)
          .withHint("Look at the table before running the transaction again.");
    } else if (failure instanceof UnsupportedOperationException) {
      return new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "the catalog cannot make this change to " + subject + ": " + failure.getMessage(),
          failure);
    } else if (failure instanceof CommitFailedException
        || failure instanceof ValidationException
        || failure instanceof AlreadyExistsException
        || failure instanceof NoSuchTableException
        || failure instanceof NoSuchNamespaceException
        || failure instanceof NamespaceNotEmptyException) {
      return new GatewayException(
              ErrorCode.COMMIT_CONFLICT,
              "could not commit to " + subject + " because other writers kept changing it",
              failure)
          .withHint("Nothing was written. Run the transaction again.");
    }
    return StorageErrors.translate(failure);
  }
}
