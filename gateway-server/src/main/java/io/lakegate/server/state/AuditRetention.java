package io.lakegate.server.state;

import java.time.Duration;

/**
 * How much of the audit trail, and how many closed approvals, are kept.
 *
 * @param entries the most to keep of routine entries, and of the others
 */
public record AuditRetention(Duration age, int entries) {
  public static final AuditRetention DEFAULT = new AuditRetention(Duration.ofDays(90), 1_000_000);

  public AuditRetention {
    if (age.compareTo(Duration.ofMinutes(1)) < 0) {
      throw new IllegalArgumentException("keep-audit-for must be at least 1m");
    }
  }
}
