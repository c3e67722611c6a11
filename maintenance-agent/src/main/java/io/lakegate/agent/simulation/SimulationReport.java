package io.lakegate.agent.simulation;

import io.lakegate.agent.layout.LayoutDescription;
import java.util.List;

/**
 * How the same reads fared on the same rows, as they lie today and in each candidate layout.
 *
 * @param reads how many were replayed
 */
public record SimulationReport(int reads, Result today, List<Result> candidates) {

  /**
   * One layout's figures. Those for a read are means.
   *
   * @param rewriteMs how long it took to write; 0 for today's
   */
  public record Result(
      LayoutDescription layout,
      long files,
      long storedBytes,
      double filesPerRead,
      long bytesPerRead,
      double msPerRead,
      long rewriteMs) {}
}
