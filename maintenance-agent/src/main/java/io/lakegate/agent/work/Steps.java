package io.lakegate.agent.work;

import io.lakegate.agent.config.Setting;

/** The steps of maintenance, for a schedule or a procedure to choose from. */
public record Steps(
    CleanupSteps cleanup,
    RewriteSteps rewrite,
    MetadataSteps metadata,
    SimulationSteps simulation) {
  /**
   * Runs the policy's steps for a caller, busy partitions included. The job's events say how each
   * went.
   */
  public void runAll(Job job) {
    run(job, Setting.EXPIRE_SNAPSHOTS, () -> cleanup.expireSnapshots(job));
    run(job, Setting.REMOVE_ORPHANS, () -> cleanup.removeOrphans(job));
    run(
        job,
        Setting.COMPACT,
        () ->
            rewrite.all(
                job,
                table ->
                    CompactionScheduler.propose(job, table, CompactionScheduler.hotWorkload(job))));
    run(
        job,
        Setting.COMPACT,
        () ->
            metadata.rewriteDeletes(
                job, files -> partition -> true, job.policy().get(Setting.MIN_INPUT_FILES)));
    run(job, Setting.REWRITE_MANIFESTS, () -> mergeManifests(job));
    run(job, Setting.STATISTICS, () -> metadata.refreshStatistics(job));
  }

  private static void run(Job job, Setting<Boolean> key, Runnable step) {
    if (job.policy().get(key)) {
      job.attempt(step);
      job.cancellation.throwIfCancelled();
    }
  }

  /** An inherited policy may name a partition spec that this table lacks. */
  void mergeManifests(Job job) {
    Integer spec = job.policy().catalog().manifestSpec();
    if (spec == null
        || job.tracked
            .state()
            .filter(t -> t.metadata().specsById().containsKey(spec))
            .isPresent()) {
      metadata.rewriteManifests(job, spec);
    }
  }
}
