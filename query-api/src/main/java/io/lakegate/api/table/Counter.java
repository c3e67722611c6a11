package io.lakegate.api.table;

import java.util.UUID;

/**
 * What numbers the rows of a serial, identity or {@code AUTO_INCREMENT} column. How far it has
 * counted is kept outside the table, since no rollback may take a value back.
 *
 * @param id names that count. A restart takes a new one, and so can be rolled back
 * @param name of its sequence, in the table's schema
 * @param first the value that this count begins with
 * @param start the value that a restart begins with
 */
public record Counter(
    String id, String name, Kind kind, long first, long start, long increment, long min, long max) {
  public enum Kind {
    SERIAL,
    BY_DEFAULT,
    /** Takes a given value only under {@code OVERRIDING SYSTEM VALUE}. */
    ALWAYS,
    /** Also numbers a null or a zero, and goes on after a higher value that it is given. */
    AUTO_INCREMENT
  }

  public static String newId() {
    return UUID.randomUUID().toString();
  }

  public Counter restartedAt(long value) {
    return new Counter(newId(), name, kind, value, start, increment, min, max);
  }

  public Counter named(String newName) {
    return new Counter(id, newName, kind, first, start, increment, min, max);
  }

  /** The same count, as a column's plain default. */
  public Counter asSerial() {
    return new Counter(id, name, Kind.SERIAL, first, start, increment, min, max);
  }

  public boolean identity() {
    return kind == Kind.BY_DEFAULT || kind == Kind.ALWAYS;
  }
}
