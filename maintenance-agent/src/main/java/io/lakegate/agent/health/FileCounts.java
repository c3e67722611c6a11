package io.lakegate.agent.health;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import java.util.Optional;

/**
 * The files of a table or of a partition.
 *
 * @param rows before deletes
 * @param smallFiles only those that a rewrite would merge
 * @param costlyDeleteFiles those of the delete files that slow reads
 * @param deletedRows the entries of the delete files
 */
public record FileCounts(
    long dataFiles,
    long bytes,
    long rows,
    long smallFiles,
    long deleteFiles,
    long costlyDeleteFiles,
    long deletedRows) {
  public static final FileCounts NONE = new FileCounts(0, 0, 0, 0, 0, 0, 0);

  public double smallShare() {
    return smallFiles / (double) Math.max(1, dataFiles);
  }

  public double deleteRatio() {
    return costlyDeleteFiles / (double) Math.max(1, dataFiles);
  }

  Optional<Severity> smallSeverity(Policy policy) {
    return Severity.of(
        smallShare(),
        policy.get(Setting.SMALL_FILES_WARNING).share(),
        policy.get(Setting.SMALL_FILES_CRITICAL).share());
  }

  Optional<Severity> deleteSeverity(Policy policy) {
    return Severity.of(
        deleteRatio(),
        policy.get(Setting.DELETE_FILES_WARNING).share(),
        policy.get(Setting.DELETE_FILES_CRITICAL).share());
  }
}
