package io.lakegate.agent.layout;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the advisor would do to a table's layout, and why. It holds no value from any query or row.
 * A gain is how many times fewer bytes the replayed reads would take than they do now.
 *
 * @param table its full name
 * @param recommended the same as {@code current} unless the verdict is a change, or a pin
 * @param rewriteBytes the size of the files that would be rewritten
 * @param reads how many recorded reads there are
 * @param candidates the layouts that were weighed, the best first
 * @param outcomes of earlier rewrites, the newest first
 * @param partitioning null unless another would suit the reads better
 */
public record LayoutRecommendation(
    String table,
    Verdict verdict,
    LayoutDescription current,
    LayoutDescription recommended,
    double predictedGain,
    long rewriteBytes,
    int reads,
    List<String> reasons,
    List<Candidate> candidates,
    List<Outcome> outcomes,
    @Nullable Partitioning partitioning) {

  /** A change that the agent never makes itself, and the statement that makes it. */
  public record Partitioning(String reason, String statement) {}

  public enum Verdict {
    /** Another layout would pay for its rewrite. */
    CHANGE,
    /** The layout is right, but some files waste reads. */
    REPAIR,
    KEEP,
    /** A policy names the order. */
    PINNED
  }

  public record Candidate(LayoutDescription layout, long bytesPerRead, double gain) {}

  public record Outcome(Instant at, String layout, double predictedGain, double realisedGain) {}
}
