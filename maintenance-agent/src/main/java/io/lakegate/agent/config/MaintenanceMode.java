package io.lakegate.agent.config;

import java.util.Locale;

/** How much the agent may do unasked. */
public enum MaintenanceMode {
  /** Records what {@link #ADAPTIVE} would do, and changes nothing. */
  MANUAL,
  /** Compacts every table that needs it, in the table's declared order. Chooses no keys. */
  SCHEDULED,
  /** Compacts the tables that are being read, and chooses their sort keys from the reads. */
  ADAPTIVE;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
