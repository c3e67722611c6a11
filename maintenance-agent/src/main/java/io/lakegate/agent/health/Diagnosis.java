package io.lakegate.agent.health;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.config.TableNames;
import io.lakegate.agent.config.Units;
import io.lakegate.agent.health.Insight.Kind;
import io.lakegate.api.table.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Holds what was observed against a policy's thresholds. */
final class Diagnosis {
  private static final int MANY_PARTITIONS = 100;
  private static final int MANY_COMMITS = 20;
  private static final int FREQUENT_COMMITS_PER_HOUR = 60;
  private static final int SCATTERED_FILES_PER_PARTITION = 4;

  /** A partition of fewer small files' worth of bytes holds up no query, however skewed. */
  private static final int LARGE_PARTITION = 32;

  private final TableName table;
  private final Observations observed;
  private final TableShape shape;
  private final FileCounts files;
  private final Policy policy;
  private final long smallSize;
  private final List<Insight> found = new ArrayList<>();

  Diagnosis(TableName table, Observations observed, Policy policy) {
    this.table = table;
    this.observed = observed;
    this.shape = observed.shape();
    this.files = shape.files();
    this.policy = policy;
    this.smallSize = policy.get(Setting.SMALL_FILE_SIZE);
  }

  List<Insight> insights() {
    checkFiles();
    checkMetadata();
    checkReads();
    checkPartitioning();
    checkWriter();
    found.sort(Comparator.comparing(Insight::severity).reversed());
    return List.copyOf(found);
  }

  private void checkFiles() {
    files
        .smallSeverity(policy)
        .ifPresent(
            severity ->
                add(
                    Kind.SMALL_FILES,
                    severity,
                    files.smallFiles()
                        + " of "
                        + files.dataFiles()
                        + " data files are under "
                        + Units.size(smallSize)
                        + " and can be merged.",
                    call("rewrite_data_files")));
    files
        .deleteSeverity(policy)
        .ifPresent(
            severity ->
                add(
                    Kind.DELETE_FILES,
                    severity,
                    "Reads must apply "
                        + Units.count(files.deleteFiles(), "delete file")
                        + " to "
                        + Units.count(files.dataFiles(), "data file")
                        + ".",
                    call("rewrite_data_files")));
    Long orphans = observed.orphanBytes();
    if (orphans != null && orphans > 0) {
      boolean much =
          orphans
              >= Math.max(
                  (double) smallSize,
                  policy.get(Setting.ORPHAN_BYTES_WARNING).share() * files.bytes());
      add(
          Kind.ORPHANS,
          much ? Severity.WARNING : Severity.LOW,
          Units.size(orphans) + " under the table's location belong to no snapshot.",
          call("remove_orphan_files"));
    }
  }

  private void checkMetadata() {
    Severity.of(
            shape.manifests(),
            policy.get(Setting.MANIFESTS_WARNING),
            policy.get(Setting.MANIFESTS_CRITICAL))
        .filter(severity -> shape.mergeableManifests() > 0)
        .ifPresent(
            severity ->
                add(
                    Kind.MANIFESTS,
                    severity,
                    "Planning a query means reading " + shape.manifests() + " manifests.",
                    call("rewrite_manifests")));
    Severity.of(
            observed.snapshots(),
            policy.get(Setting.SNAPSHOTS_WARNING),
            policy.get(Setting.SNAPSHOTS_CRITICAL))
        .ifPresent(
            severity ->
                add(
                    Kind.SNAPSHOTS,
                    severity,
                    "Each commit rewrites a history of " + observed.snapshots() + " snapshots.",
                    call("expire_snapshots")
                        + ", with a shorter keep-snapshots-for if they are all recent"));
  }

  private void checkReads() {
    String advice = observed.layoutAdvice();
    if (advice != null) {
      add(Kind.LAYOUT, Severity.WARNING, advice, call("maintain"));
    }
    Double slowdown = observed.reads().slowdown();
    if (slowdown != null && slowdown >= 1 + policy.get(Setting.SLOWDOWN_WARNING).share()) {
      add(
          Kind.LATENCY,
          Severity.WARNING,
          String.format(
              Locale.ROOT, "Repeated queries take %.1f times as long as they did.", slowdown),
          "Act on the table's other insights, or compare bytes and engine in system.queries.");
    }
  }

  private void checkPartitioning() {
    int warning = policy.get(Setting.SKEW_WARNING);
    if (shape.largestPartitionBytes() >= LARGE_PARTITION * smallSize
        && shape.skew() >= Math.min(10, warning)) {
      add(
          Kind.PARTITION_SKEW,
          shape.skew() >= warning ? Severity.WARNING : Severity.LOW,
          "The largest partition holds "
              + Units.size(shape.largestPartitionBytes())
              + ", and the median "
              + Units.size(shape.medianPartitionBytes())
              + ".",
          "Add a bucket to the partition spec, or partition by a more even column.");
    }
    if (shape.partitions() >= MANY_PARTITIONS && shape.medianPartitionBytes() < smallSize) {
      add(
          Kind.OVER_PARTITIONING,
          Severity.LOW,
          "Half of the "
              + shape.partitions()
              + " partitions hold "
              + Units.size(shape.medianPartitionBytes())
              + " or less, so their files stay small.",
          "Partition more coarsely, as by month for day, and sort by the column instead.");
    }
  }

  private void checkWriter() {
    WriteHabits writes = observed.writes();
    if (writes.bytesPerFile() == 0 || writes.bytesPerFile() >= smallSize) {
      return;
    }
    if (writes.commits() >= MANY_COMMITS && writes.commitsPerHour() > FREQUENT_COMMITS_PER_HOUR) {
      add(
          Kind.COMMIT_RATE,
          Severity.LOW,
          "The last "
              + writes.commits()
              + " writes came at "
              + Math.round(writes.commitsPerHour())
              + " an hour, in files of "
              + Units.size(writes.bytesPerFile())
              + ".",
          "Commit larger batches, at most once a minute.");
    }
    if (shape.partitions() > 1
        && !writes.distributes()
        && writes.filesPerPartition() >= SCATTERED_FILES_PER_PARTITION) {
      add(
          Kind.DISTRIBUTION_MODE,
          Severity.LOW,
          "Each write adds about "
              + Math.round(writes.filesPerPartition())
              + " small files to every partition that it touches.",
          "Set the table property write.distribution-mode to hash.");
    }
  }

  private String call(String procedure) {
    String name = TableNames.spell(table).replace("'", "''");
    return "CALL system." + procedure + "(table => '" + name + "')";
  }

  private void add(Kind kind, Severity severity, String cause, String remedy) {
    found.add(new Insight(kind, severity, cause, remedy));
  }
}
