package io.lakegate.guard;

/** Where the guards' verdicts are kept. Neither method fails. Thread-safe. */
public interface AuditLog {
  /** The entry is stored shortly. */
  void add(AuditEntry entry);

  /** Returns once the entry is on disk, unless the store is down. */
  void addNow(AuditEntry entry);
}
