package io.lakegate.agent.work;

import io.lakegate.agent.config.Units;
import io.lakegate.agent.layout.Advice;
import io.lakegate.agent.layout.Layouts;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.RewriteResult;
import io.lakegate.compactor.TableFiles;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/** The step that rewrites data files. */
public final class Rewrites {
  private static final int ATTEMPTS = 4;
  private static final Duration FIRST_BACK_OFF = Duration.ofMillis(100);

  /**
   * What a series of commits did, or in a dry run would do.
   *
   * @param failedFiles those that other writers kept changing
   */
  public record Totals(
      long files, long bytes, long addedFiles, long removedDeletes, long failedFiles) {}

  private final Job job;
  private long files;
  private long bytes;
  private long addedFiles;
  private long removedDeletes;

  public Rewrites(Job job) {
    this.job = job;
  }

  /**
   * Does all that is proposed, in as many commits as it takes. After a conflict it backs off, and
   * asks for a new proposal for just the partitions that are left.
   */
  public Totals all(Function<TableFiles, Proposal> propose) {
    Map<List<Object>, Integer> left = new HashMap<>();
    AtomicBoolean first = new AtomicBoolean(true);
    int conflicts = 0;
    do {
      boolean conflicted;
      try {
        conflicted =
            job.step(
                Operation.INSPECT,
                report -> {
                  Proposal wanted =
                      propose
                          .apply(rewritable())
                          .only(
                              partition -> first.get() || left.containsKey(Layouts.key(partition)));
                  first.set(false);
                  left.clear();
                  wanted
                      .plan()
                      .groups()
                      .forEach(
                          group ->
                              left.put(Layouts.key(group.input()), group.input().files().size()));
                  Optional<RewriteResult> result =
                      run(
                          job.isDryRun() ? wanted : wanted.first(Proposal.BYTES_PER_COMMIT),
                          report);
                  result.ifPresentOrElse(
                      done ->
                          done.done()
                              .groups()
                              .forEach(group -> left.remove(Layouts.key(group.input()))),
                      left::clear);
                  return result.filter(done -> !done.conflicted().isEmpty()).isPresent();
                });
      } catch (GatewayException e) {
        if (e.code() != ErrorCode.COMMIT_CONFLICT || (conflicts + 1 == ATTEMPTS && files == 0)) {
          throw e;
        }
        conflicted = true;
      }
      if (conflicted && ++conflicts < ATTEMPTS) {
        Workshop.pause(FIRST_BACK_OFF.multipliedBy(1L << (conflicts - 1)), job.cancellation);
      }
    } while (!left.isEmpty() && conflicts < ATTEMPTS);
    return new Totals(
        files,
        bytes,
        addedFiles,
        removedDeletes,
        left.values().stream().mapToLong(count -> count).sum());
  }

  TableFiles rewritable() {
    TableFiles table = TableFiles.read(job.load());
    table.requireRewritable();
    return table;
  }

  /** Makes one commit, as part of a step. Empty if there is nothing to do, or in a dry run. */
  Optional<RewriteResult> run(Proposal wanted, Report report) {
    HandOff handOff = new HandOff(job);
    Proposal proposal = handOff.withoutItsOutput(wanted);
    report.operation = proposal.isEmpty() ? Operation.COMPACT : proposal.operation();
    if (proposal.isEmpty()) {
      report.nothingToDo("no files are worth rewriting");
      return Optional.empty();
    }
    report.sortKey = proposal.sortKey();
    report.reason = proposal.reason();
    report.before = Report.figures(proposal.plan().files());
    if (job.isDryRun()) {
      count(report.before);
      return Optional.empty();
    }
    Advice advice = proposal.advice();
    if (advice != null && !new Simulations(job).confirm(proposal.plan(), advice)) {
      report.nothingToDo("a simulation did not confirm the rewrite");
      return Optional.empty();
    }
    job.shop.listener.rewriting(job.table(), report.sortKey, report.reason);
    long size = report.before.bytes();
    RewriteResult result =
        handOff.run(proposal.plan(), size, report).orElseGet(() -> rewrite(proposal.plan(), size));
    report.before = Report.figures(result.done().files());
    report.after = Report.figures(result.added());
    report.snapshotId = result.snapshotId();
    if (!result.conflicted().isEmpty()) {
      report.reason +=
          "; left out "
              + Units.count(result.conflicted().size(), "partition")
              + " that another writer changed";
    }
    if (advice != null) {
      job.keeper
          .advising()
          .learn(advice, result, job.cancellation)
          .ifPresent(outcome -> report.reason += "; " + outcome.inWords());
    }
    count(report.before);
    addedFiles += result.added().size();
    removedDeletes += result.removedDeletes();
    return Optional.of(result);
  }

  private RewriteResult rewrite(RewritePlan plan, long size) {
    Workshop shop = job.shop;
    DoubleConsumer progress = share -> shop.listener.progress(job.table(), share);
    if (!job.isCall()) {
      shop.bytes.spend(size);
      Compactor compactor =
          shop.queries.anyLately() ? shop.compactor.onHalfTheThreads() : shop.compactor;
      return compactor.rewrite(job.keeper.name(), job.load(), plan, job.cancellation, progress);
    }
    Workshop.acquire(shop.calledRewrites, job.cancellation);
    try {
      return shop.compactor.rewrite(
          job.keeper.name(), job.load(), plan, job.cancellation, progress);
    } finally {
      shop.calledRewrites.release();
    }
  }

  private void count(Figures rewritten) {
    files += rewritten.files();
    bytes += rewritten.bytes();
  }
}
