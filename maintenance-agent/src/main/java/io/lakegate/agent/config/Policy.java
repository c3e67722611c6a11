package io.lakegate.agent.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code maintenance.policies}. A null leaves the key to a less specific policy, and
 * in the end to the agent's default. The constructor throws {@link IllegalArgumentException} with a
 * message that names the key.
 *
 * @param targetFileSize in bytes
 * @param minReads the recorded reads that make a table hot
 * @param minInputFiles the small files in one partition that are worth merging
 * @param coolDown how long a sort key that was given up stays out of the running
 */
public record Policy(
    @Nullable Long targetFileSize,
    @Nullable Integer minReads,
    @Nullable Integer minInputFiles,
    @Nullable Duration coolDown) {

  public static final Policy EMPTY = new Policy(null, null, null, null);

  private static final long MIN_FILE_SIZE = 16_000;
  private static final long MAX_FILE_SIZE = 16L << 30;
  private static final int MAX_MIN_READS = 1000;
  private static final Duration MAX_COOL_DOWN = Duration.ofDays(365);

  public Policy {
    if (targetFileSize != null
        && (targetFileSize < MIN_FILE_SIZE || targetFileSize > MAX_FILE_SIZE)) {
      throw new IllegalArgumentException("target-file-size must be from 16 KB to 16 GB");
    }
    if (minReads != null && (minReads < 1 || minReads > MAX_MIN_READS)) {
      throw new IllegalArgumentException(
          "min-reads must be from 1 to " + MAX_MIN_READS + ", not " + minReads);
    }
    if (minInputFiles != null && minInputFiles < 2) {
      throw new IllegalArgumentException(
          "min-input-files must be at least 2, not " + minInputFiles);
    }
    if (coolDown != null && (coolDown.isNegative() || coolDown.compareTo(MAX_COOL_DOWN) > 0)) {
      throw new IllegalArgumentException("cool-down must be from 0s to 365d");
    }
  }

  public int minReadsOrDefault() {
    return minReads != null ? minReads : 20;
  }

  public int minInputFilesOrDefault() {
    return minInputFiles != null ? minInputFiles : 5;
  }

  public Duration coolDownOrDefault() {
    return coolDown != null ? coolDown : Duration.ofDays(1);
  }

  Policy over(Policy general) {
    return new Policy(
        targetFileSize != null ? targetFileSize : general.targetFileSize,
        minReads != null ? minReads : general.minReads,
        minInputFiles != null ? minInputFiles : general.minInputFiles,
        coolDown != null ? coolDown : general.coolDown);
  }
}
