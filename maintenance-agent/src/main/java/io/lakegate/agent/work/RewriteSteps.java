package io.lakegate.agent.work;

import com.google.common.collect.Sets;
import io.lakegate.agent.config.Units;
import io.lakegate.agent.layout.Advice;
import io.lakegate.agent.layout.Layouts;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.CompactorLimits;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.RewriteResult;
import io.lakegate.compactor.RewriteSlice;
import io.lakegate.compactor.RewriteSlicer;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.catalog.Waits;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/** The step that rewrites data files. */
public final class RewriteSteps {
  private static final int ATTEMPTS = 4;
  private static final Duration FIRST_BACK_OFF = Duration.ofMillis(100);

  /** A sort that runs out of room is tried so often, each time with this part of the rows. */
  private static final int SMALLER_TRIES = 3;

  private static final int SMALLER = 4;

  /** If less than this fails, the size is not the cause. */
  private static final long LEAST_ROOM = 512 << 10;

  /**
   * What a series of commits did, or in a dry run would do.
   *
   * @param failedFiles those that other writers kept changing
   */
  public record Totals(
      long files, long bytes, long addedFiles, long removedDeletes, long failedFiles) {}

  private final Compactor compactor;
  private final long sortRoom;
  private final HandOff handOff;
  private final SimulationSteps simulations;
  private final WorkBudget budget;
  private final RunningQueries queries;
  private final RewriteListener listener;

  public RewriteSteps(
      Compactor compactor,
      CompactorLimits limits,
      HandOff handOff,
      SimulationSteps simulations,
      WorkBudget budget,
      RunningQueries queries,
      RewriteListener listener) {
    this.compactor = compactor;
    this.sortRoom = limits.sortRoom();
    this.handOff = handOff;
    this.simulations = simulations;
    this.budget = budget;
    this.queries = queries;
    this.listener = listener;
  }

  /**
   * Does all that is proposed, in as many commits as it takes. After a conflict it backs off, and
   * asks for a new proposal for just the partitions that are left.
   */
  public Totals all(Job job, Function<TableFiles, Proposal> propose) {
    Series series = new Series(job, propose);
    int conflicts = 0;
    do {
      boolean conflicted;
      try {
        conflicted = job.step(Operation.INSPECT, series::next);
      } catch (GatewayException e) {
        if (e.code() != ErrorCode.COMMIT_CONFLICT
            || (conflicts + 1 == ATTEMPTS && series.files == 0)) {
          throw e;
        }
        conflicted = true;
      }
      if (!conflicted) {
        conflicts = 0;
      } else if (++conflicts < ATTEMPTS) {
        Waits.pause(FIRST_BACK_OFF.multipliedBy(1L << (conflicts - 1)), job.cancellation);
      }
    } while (!series.left.isEmpty() && conflicts < ATTEMPTS);
    long failed = series.left.values().stream().mapToLong(count -> count).sum();
    return new Totals(series.files, series.bytes, series.added, series.removedDeletes, failed);
  }

  /** The commits of one call. */
  private final class Series {
    private final Job job;
    private final Function<TableFiles, Proposal> propose;

    /** The number of files in each partition that is still to do. */
    private final Map<List<Object>, Integer> left = new HashMap<>();

    /** What slices have made or passed over, so that later ones do not take it up. */
    private final Set<String> settled = new HashSet<>();

    private boolean begun;
    private long files;
    private long bytes;
    private long added;
    private long removedDeletes;

    Series(Job job, Function<TableFiles, Proposal> propose) {
      this.job = job;
      this.propose = propose;
    }

    /** Makes one commit, and says whether other writers kept a part out of it. */
    boolean next(Report report) {
      Proposal wanted =
          propose
              .apply(job.rewritableFiles())
              .only(partition -> !begun || left.containsKey(Layouts.key(partition)))
              .without(settled);
      begun = true;
      left.clear();
      for (FileGroup group : wanted.plan().groups()) {
        left.put(Layouts.key(group.input()), group.input().files().size());
      }
      RewriteResult result =
          run(job, job.isDryRun() ? wanted : wanted.first(Proposal.BYTES_PER_COMMIT), report)
              .orElse(null);
      if (result != null || job.isDryRun()) {
        files += report.before.files();
        bytes += report.before.bytes();
      }
      if (result == null) {
        left.clear();
        return false;
      }
      RewriteSlice slice = result.done().slice();
      if (slice == null || slice.endsASort()) {
        result.done().groups().forEach(group -> left.remove(Layouts.key(group.input())));
      } else {
        Set<String> chosen = Tables.locations(wanted.plan().files());
        settled.addAll(Sets.difference(Tables.locations(wanted.plan().start().files()), chosen));
        settled.addAll(Tables.locations(slice.property() == null ? result.added() : List.of()));
      }
      added += result.added().size();
      removedDeletes += result.removedDeletes();
      return !result.conflicted().isEmpty();
    }
  }

  /** Makes one commit, as part of a step. Empty if there is nothing to do, or in a dry run. */
  Optional<RewriteResult> run(Job job, Proposal wanted, Report report) {

    Proposal proposal = handOff.withoutItsOutput(job, wanted);
    report.operation = proposal.isEmpty() ? Operation.COMPACT : proposal.operation();
    if (proposal.isEmpty()) {
      report.nothingToDo("no files are worth rewriting");
      return Optional.empty();
    }
    report.sortKey = proposal.sortKey();
    report.reason = proposal.reason();
    report.before = Report.figures(proposal.plan().files());
    if (job.isDryRun()) {
      return Optional.empty();
    }
    Advice advice = proposal.advice();
    if (advice != null && !simulations.confirm(job, proposal.plan(), advice)) {
      report.nothingToDo("a simulation did not confirm the rewrite");
      return Optional.empty();
    }
    listener.rewriting(job.table(), report.sortKey, report.reason);
    long size = report.before.bytes();
    boolean resumes = slicer(job, proposal, sortRoom).resumes();
    RewriteResult result =
        (resumes
                ? Optional.<RewriteResult>empty()
                : handOff.run(job, proposal.plan(), size, report))
            .orElseGet(() -> whatFits(job, proposal));
    RewriteSlice slice = result.done().slice();
    if (slice != null) {
      report.reason += "; a slice that " + slice.words();
    }
    report.before = Report.figures(result.done().files());
    report.after = Report.figures(result.added());
    report.snapshotId = result.snapshotId();
    if (!result.conflicted().isEmpty()) {
      report.reason +=
          "; left out "
              + Units.count(result.conflicted().size(), "partition")
              + " that another writer changed";
    }
    if (advice != null && slice == null) {
      job.tracked
          .advisor()
          .learn(advice, result, job.cancellation)
          .ifPresent(outcome -> report.reason += "; " + outcome.inWords());
    }

    return Optional.of(result);
  }

  /** About how many bytes a proposal's commits will rewrite in all. */
  long expectedBytes(Job job, Proposal proposal) {
    return slicer(job, proposal, sortRoom).expectedBytes();
  }

  private RewriteSlicer slicer(Job job, Proposal proposal, long room) {
    long wanted =
        Math.min(budget.bytesPerCommit(job), compactor.learnedGroupBytes(proposal.plan()));
    return new RewriteSlicer(proposal.plan(), new RewriteSlicer.Limits(wanted, room));
  }

  /** How much room a sort needs is only a guess until it has run. */
  private RewriteResult whatFits(Job job, Proposal proposal) {
    long room = sortRoom;
    for (int tries = 0; ; tries++) {
      RewriteSlicer slicer = slicer(job, proposal, room);
      RewritePlan plan = slicer.next(proposal.merges());
      try {
        return rewrite(job, plan);
      } catch (GatewayException e) {
        room = Math.min(room, slicer.roomFor(plan.groups())) / SMALLER;
        if ((e.code() != ErrorCode.OUT_OF_MEMORY && e.code() != ErrorCode.DISK_FULL)
            || !plan.layout().isOrdered()
            || tries == SMALLER_TRIES
            || room < LEAST_ROOM) {
          throw e;
        }
      }
    }
  }

  private RewriteResult rewrite(Job job, RewritePlan plan) {
    DoubleConsumer progress = share -> listener.progress(job.table(), share);
    Function<Compactor, RewriteResult> rewrite =
        using -> using.rewrite(job.table(), job.load(), plan, job.cancellation, progress);
    budget.spend(job, Tables.bytes(plan.files()));
    return job.isCall()
        ? budget.forCall(job, () -> rewrite.apply(compactor))
        : rewrite.apply(queries.anyLately() ? compactor.onHalfTheThreads() : compactor);
  }
}
