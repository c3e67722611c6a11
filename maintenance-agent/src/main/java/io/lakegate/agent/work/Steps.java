package io.lakegate.agent.work;

import io.lakegate.agent.config.Setting;
import java.util.List;

/** The steps of maintenance, for a schedule or a procedure to choose from. */
public record Steps(
    CleanupSteps cleanup,
    RewriteSteps rewrite,
    MetadataSteps metadata,
    SimulationSteps simulation) {
  /** Runs every step for a caller, busy partitions included. The job's events say how each went. */
  public void runAll(Job job) {
    List<Runnable> all =
        List.of(
            () -> cleanup.expireSnapshots(job),
            () -> cleanup.removeOrphans(job),
            () ->
                rewrite.all(
                    job,
                    table ->
                        CompactionScheduler.propose(
                            job, table, CompactionScheduler.hotWorkload(job))),
            () ->
                metadata.rewriteDeletes(
                    job, files -> partition -> true, job.policy().get(Setting.MIN_INPUT_FILES)),
            () -> metadata.rewriteManifests(job, null),
            () -> metadata.refreshStatistics(job));
    for (Runnable step : all) {
      job.attempt(step);
      job.cancellation.throwIfCancelled();
    }
  }
}
