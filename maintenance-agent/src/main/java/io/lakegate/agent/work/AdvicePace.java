package io.lakegate.agent.work;

import io.lakegate.agent.config.Setting;
import io.lakegate.agent.layout.Workload;
import java.time.Duration;
import java.time.Instant;

/**
 * Keeps the advisor from sampling a growing table anew after every append. Once it has found
 * nothing to change in an order, it waits for enough new reads to change its mind, or for an hour.
 */
final class AdvicePace {
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);
  private static final int READS_PER_NEW_READ = 4;

  private String version = "";
  private long enoughReads;
  private Instant waitUntil = Instant.MIN;

  /** When to ask next, unless more reads come. A table that is unchanged needs no new sample. */
  Instant next(Job job, String metadataFile) {
    return metadataFile.equals(version) || job.tracked.reads() >= enoughReads
        ? Instant.MIN
        : waitUntil;
  }

  void note(Job job, String metadataFile, Workload weighed, Proposal outcome) {
    version = metadataFile;
    enoughReads =
        job.tracked.reads()
            + Math.max(
                job.policy().get(Setting.MIN_READS), weighed.reads().size() / READS_PER_NEW_READ);
    boolean content = outcome.advice() == null && outcome.plan().layout().isOrdered();
    waitUntil = content ? job.now().plus(LONGEST_WAIT) : Instant.MIN;
  }
}
