package io.lakegate.agent.health;

import java.util.Locale;

/** One thing that is wrong with a table, with its cause and its remedy in a sentence each. */
public record Insight(Kind kind, Severity severity, String cause, String remedy) {
  public enum Kind {
    UNREADABLE,
    SMALL_FILES,
    DELETE_FILES,
    MANIFESTS,
    SNAPSHOTS,
    ORPHANS,
    ERASURE,
    CATALOG_POLICY,
    PARTITION_SKEW,
    LAYOUT,
    LATENCY,
    COMMIT_RATE,
    OVER_PARTITIONING,
    PARTITIONING,
    DISTRIBUTION_MODE,
    OFFLOAD_DIFFERENCE;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
