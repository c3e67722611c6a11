package io.lakegate.sql.tree;

/** What the binder must know about a routine beyond its signature. */
public enum Trait {
  /** Gives a new value at each call. */
  VOLATILE,
  /** Where it gives a date or a time, may read the clock as it runs: text can say "today". */
  CLOCK,
  /** An aggregate that one engine estimates and another computes, so that they may differ. */
  ESTIMATE,
  /** A null argument does not simply give null; for an aggregate, is not simply skipped. */
  NULL_AWARE,
  /** Never falls as its first argument rises, so a bound on the result bounds the argument. */
  MONOTONE,
  /** Though {@link #MONOTONE}, gives null for some values that are not null. */
  PARTIAL,
  /** Is declared to give an array, whose elements are the rows that the client sees. */
  SET_RETURNING,
  /** Reads the session, so that a query of no lake table is the gateway's own to answer. */
  SESSION,
  /** As {@link #SESSION}, and is computed from the system catalogs, under its name. */
  CATALOG
}
