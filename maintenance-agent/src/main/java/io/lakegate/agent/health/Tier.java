package io.lakegate.agent.health;

import java.util.Comparator;
import java.util.stream.Stream;

/** The grade of a table or a partition, from its worst insight. */
public enum Tier {
  HEALTHY("Healthy"),
  WARNING("Warning"),
  CRITICAL("Critical");

  private final String label;

  Tier(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  static Tier of(Stream<Severity> severities) {
    return switch (severities.max(Comparator.naturalOrder()).orElse(Severity.LOW)) {
      case LOW -> HEALTHY;
      case WARNING, HIGH -> WARNING;
      case CRITICAL -> CRITICAL;
    };
  }
}
