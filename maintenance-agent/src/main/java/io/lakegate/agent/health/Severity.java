package io.lakegate.agent.health;

import java.util.Optional;

/** How much an insight matters. */
public enum Severity {
  LOW(0),
  WARNING(1),
  HIGH(2),
  CRITICAL(3);

  private final int weight;

  Severity(int weight) {
    this.weight = weight;
  }

  /** How far it moves a table up the agent's queue. */
  public int weight() {
    return weight;
  }

  /** Empty below {@code warning}; {@link #HIGH} from halfway to {@code critical}. */
  static Optional<Severity> of(double value, double warning, double critical) {
    if (value <= 0 || value < Math.min(warning, critical)) {
      return Optional.empty();
    }
    return Optional.of(
        value >= critical ? CRITICAL : value >= (warning + critical) / 2 ? HIGH : WARNING);
  }
}
