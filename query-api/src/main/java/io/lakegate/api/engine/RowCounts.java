package io.lakegate.api.engine;

/**
 * What a statement did to a table's rows.
 *
 * @param unaltered of the updated rows, those whose values stayed as they were
 */
public record RowCounts(long inserted, long updated, long deleted, long unaltered) {
  public long total() {
    return inserted + updated + deleted;
  }
}
