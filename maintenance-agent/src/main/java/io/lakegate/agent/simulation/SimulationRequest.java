package io.lakegate.agent.simulation;

import io.lakegate.agent.config.OrderText;
import java.util.List;

/**
 * What to simulate.
 *
 * @param orders none for the advisor's best candidates
 * @param reads how many recorded reads to replay, at most
 * @param maxBytes how much of the table to rewrite for each candidate, roughly
 */
public record SimulationRequest(List<OrderText> orders, int reads, long maxBytes) {
  public static final SimulationRequest DEFAULT = new SimulationRequest(List.of(), 50, 4L << 30);
}
