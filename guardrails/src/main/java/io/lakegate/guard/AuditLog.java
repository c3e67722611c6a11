package io.lakegate.guard;

/** Where the guards' verdicts are kept. No method fails. Thread-safe. */
public interface AuditLog {
  /** The entry is stored shortly. */
  void add(AuditEntry entry);

  /** Returns once the entry is on disk, unless the store is down. */
  void addNow(AuditEntry entry);

  /** Stores the entries that wait, or keeps them for the next call if the store is down. */
  void flush();
}
