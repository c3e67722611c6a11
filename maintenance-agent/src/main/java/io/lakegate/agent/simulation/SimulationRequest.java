package io.lakegate.agent.simulation;

import io.lakegate.agent.config.OrderText;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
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

  private static final int MAX_ORDERS = 16;
  private static final int MAX_READS = 1000;

  public SimulationRequest {
    orders = List.copyOf(orders);
    if (orders.size() > MAX_ORDERS) {
      throw invalid("at most " + MAX_ORDERS + " orders can be simulated at once");
    } else if (reads < 1 || reads > MAX_READS) {
      throw invalid("the reads to replay must be from 1 to " + MAX_READS + ", not " + reads);
    } else if (maxBytes < 1) {
      throw invalid("the bytes to rewrite must be more than 0");
    }
  }

  private static GatewayException invalid(String message) {
    return new GatewayException(ErrorCode.INVALID_PARAMETER_VALUE, message);
  }
}
