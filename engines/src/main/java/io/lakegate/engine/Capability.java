package io.lakegate.engine;

/** What an engine can do beyond queries and appends. Its dialect says nothing of this. */
public enum Capability {
  /** It runs {@code UPDATE}, {@code DELETE}, {@code MERGE} and {@code ALTER TABLE}. */
  MODIFY_TABLES,
  /** It rewrites chosen files with {@code ALTER TABLE … EXECUTE optimize}. */
  OPTIMIZE_FILES,
  /** Its health checks tell whether it would have to start up for a query. */
  REPORT_AWAKE
}
