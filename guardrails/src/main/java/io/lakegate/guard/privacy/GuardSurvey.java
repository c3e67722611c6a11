package io.lakegate.guard.privacy;

import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks over the lake at the start and then every hour, while any guard hides data. This logs the
 * rules that protect nothing, and notes the names of guarded tables before anyone renames them.
 */
public final class GuardSurvey implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GuardSurvey.class);
  private static final int STOP_SECONDS = 5;

  private final DataGuards guards;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "guard-survey"));
  private List<GuardReport.Rule> reported = List.of();
  private int suggested;

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  public GuardSurvey(DataGuards guards) {
    this.guards = guards;
    thread.scheduleWithFixedDelay(this::survey, 0, 1, TimeUnit.HOURS);
  }

  private void survey() {
    if (guards.everything().isEmpty()) {
      return;
    }
    try {
      GuardReport report = new GuardReport(guards);
      List<GuardReport.Rule> faulty =
          report.rules().stream().filter(rule -> rule.problem() != null).toList();
      for (GuardReport.Rule rule : faulty) {
        if (!reported.contains(rule)) {
          LOG.warn(
              "In {}, the {} \"{}\" {}", rule.source(), rule.kind(), rule.rule(), rule.problem());
        }
      }
      reported = faulty;
      int suggestions = report.suggestions().size();
      if (suggestions > suggested) {
        LOG.info("Columns that may hold personal data have no mask: see system.pii_suggestions");
      }
      suggested = suggestions;
    } catch (RuntimeException e) {
      if (!thread.isShutdown()) {
        LOG.warn("Could not hold the guards against the lake", e);
      }
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    try {
      thread.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
