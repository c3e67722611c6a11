package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.StepCalls.Call;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.commit.Commit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out the commits that no one call to a catalog can make. Each is recorded first. After a
 * failure or a crash it is finished if its steps can still be made, and otherwise undone. Until
 * then this process neither reads nor changes its tables. Thread-safe.
 */
final class Journal {
  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

  private final Lakehouse lakehouse;
  private final StepCalls calls;
  private final CommitLog log;

  /** The entries that nobody here is at work on, by each name that they concern. */
  private final Map<TableName, String> unsettled = new ConcurrentHashMap<>();

  private final Set<String> running = ConcurrentHashMap.newKeySet();

  /** A commit that has been undone, after some of it may have been seen. */
  static final class Undone extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final RuntimeException refusal;

    Undone(RuntimeException refusal) {
      super(refusal);
      this.refusal = refusal;
    }
  }

  /** The cause of a failure that passes once another process has ended its commit. */
  static final class InProgress extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  Journal(Lakehouse lakehouse, CommitLog log) {
    this.lakehouse = lakehouse;
    this.calls = new StepCalls(lakehouse);
    this.log = log;
    log.all().forEach(this::markUnsettled);
  }

  /**
   * Returns if all of the calls have been made. If the first is refused, it throws that.
   *
   * @throws Undone if a later one was refused
   * @throws CommitStateUnknownException if the commit is left to be settled
   */
  void run(List<Call> planned) {
    CommitLog.Entry entry =
        new CommitLog.Entry(
            UUID.randomUUID().toString(), planned.stream().map(Call::step).toList(), 0, false);
    running.add(entry.id());
    try {
      log.exclusively(
          entry.id(),
          () -> {
            add(entry);
            advance(entry, planned, false);
          });
    } catch (CommitStateUnknownException e) {
      markUnsettled(entry);
      throw e;
    } finally {
      running.remove(entry.id());
    }
  }

  /** An entry that was stored after all would be finished later, so its files must stay. */
  private void add(CommitLog.Entry entry) {
    try {
      log.add(entry);
    } catch (RuntimeException e) {
      throw new CommitStateUnknownException(e);
    }
  }

  private void advance(CommitLog.Entry entry, List<Call> planned, boolean recovering) {
    int done = entry.done();
    RuntimeException refusal = null;
    try {
      while (!entry.undoing() && refusal == null && done < planned.size()) {
        Call call = planned.get(done);
        if (!(recovering && done == entry.done() && calls.isMade(call.step()))) {
          refusal = refusalOf(call);
        }
        done += refusal == null ? 1 : 0;
        if (done < planned.size()) {
          log.progress(entry.id(), done, refusal != null);
        }
      }
      if (entry.undoing() || refusal != null) {
        undo(entry, done);
      }
      log.remove(entry.id());
    } catch (RuntimeException e) {
      throw e instanceof CommitStateUnknownException ? e : new CommitStateUnknownException(e);
    }
    if (refusal != null && !recovering) {
      throw done == 0 ? refusal : new Undone(refusal);
    }
  }

  private static @Nullable RuntimeException refusalOf(Call call) {
    try {
      call.make();
      return null;
    } catch (CommitStateUnknownException e) {
      throw e;
    } catch (RuntimeException e) {
      return e;
    }
  }

  private void undo(CommitLog.Entry entry, int done) {
    for (int left = done; left > 0; left--) {
      try {
        calls.undo(entry.steps().get(left - 1));
      } catch (RuntimeException e) {
        if (!Commit.isRefusal(e) || e instanceof CommitFailedException) {
          throw e;
        }
        String state =
            "a commit can be neither finished nor undone. In effect: %s. Not in effect: %s"
                .formatted(
                    entry.steps().subList(0, left),
                    entry.steps().subList(left, entry.steps().size()));
        LOG.error("Left as it is: {}", state, e);
        log.remove(entry.id());
        throw new CommitStateUnknownException(
            new GatewayException(ErrorCode.COMMIT_STATE_UNKNOWN, state, e));
      }
      log.progress(entry.id(), left - 1, true);
    }
  }

  private void markUnsettled(CommitLog.Entry entry) {
    names(entry).forEach(name -> unsettled.put(name, entry.id()));
  }

  private static List<TableName> names(CommitLog.Entry entry) {
    return entry.steps().stream()
        .flatMap(step -> Stream.of(step.name(), step.other()))
        .distinct()
        .toList();
  }

  /** Settles a commit to the table that was cut short, or throws. */
  void requireSettled(TableName name) {
    String id = unsettled.get(name);
    if (id != null && !settle(id)) {
      throw inProgress(name);
    }
  }

  /** Whether any process has recorded a commit to the table that is not yet over. */
  boolean isChanging(TableName name) {
    return log.all().stream()
        .filter(entry -> names(entry).contains(name))
        .anyMatch(entry -> !settle(entry.id()));
  }

  static GatewayException inProgress(TableName name) {
    return new GatewayException(
            ErrorCode.COMMIT_CONFLICT,
            "could not serialize access to \"" + name + "\" during a commit to several tables",
            new InProgress())
        .withHint("Try again.");
  }

  /** Settles what any process has left. One that fails does not hold up the others. */
  void settleAll() {
    Set<String> ids = new HashSet<>(unsettled.values());
    log.all().forEach(entry -> ids.add(entry.id()));
    GatewayException failure = null;
    for (String id : ids) {
      try {
        settle(id);
      } catch (GatewayException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** False while its own commit, or another process, is at work on the entry. */
  private synchronized boolean settle(String id) {
    boolean settled =
        !running.contains(id)
            && log.exclusively(
                id,
                () ->
                    log.all().stream().filter(each -> each.id().equals(id)).forEach(this::recover));
    if (settled) {
      unsettled.forEach(
          (name, entry) -> {
            if (entry.equals(id) && lakehouse.catalogs().contains(name.catalog())) {
              lakehouse.refresh(name);
            }
          });
      unsettled.values().removeIf(id::equals);
    }
    return settled;
  }

  private void recover(CommitLog.Entry entry) {
    markUnsettled(entry);
    try {
      advance(entry, entry.steps().stream().map(calls::of).toList(), true);
      LOG.info("Settled the commit that was cut short: {}", entry.steps());
    } catch (CommitStateUnknownException e) {
      throw new GatewayException(
          ErrorCode.IO_ERROR,
          "an earlier commit has yet to be finished or undone: " + StorageErrors.reason(e),
          e);
    }
  }
}
