package io.lakegate.agent.config;

import java.util.Locale;
import java.util.stream.Stream;

/** How much the agent may do unasked. */
public enum MaintenanceMode {
  /** Grades tables and recommends sort keys, and changes nothing. */
  MANUAL,
  /** Runs the whole sequence on a schedule, in each table's declared order. Chooses no keys. */
  SCHEDULED,
  /** Runs each step when a table needs it, and chooses sort keys from the reads. */
  ADAPTIVE;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  static MaintenanceMode parse(String text) {
    return Stream.of(values())
        .filter(mode -> mode.label().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "must be manual, scheduled or adaptive, not \"" + text + "\""));
  }
}
