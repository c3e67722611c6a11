package io.lakegate.lake.duckdb;

import io.lakegate.lake.catalog.FileCache.Use;

/**
 * What files are read for. That decides how much may be fetched before DuckDB starts: it plans
 * better, and works faster, on files that are all there than on a {@link Feed}.
 */
enum Purpose {
  /**
   * A few rows of one table. Given a schema, DuckDB does not first sum up every row group's
   * statistics, which takes a seventh of a lookup and helps only joins and aggregates.
   */
  LOOKUP(Use.QUERY, 32, 16 << 20),
  /** A query of one table, whose plan no statistics can spoil, and which may end early. */
  ALONE(Use.QUERY, 32, 16 << 20),
  /** One table of several, or the rows of a write. */
  AMONG_OTHERS(Use.QUERY, 1024, 256 << 20),
  /** A rewrite, a sample or a check, which reads every row and often more than once. */
  MAINTENANCE(Use.BACKGROUND, Integer.MAX_VALUE, Long.MAX_VALUE);

  final Use use;
  final int footersFirst;
  final long bytesFirst;

  Purpose(Use use, int footersFirst, long bytesFirst) {
    this.use = use;
    this.footersFirst = footersFirst;
    this.bytesFirst = bytesFirst;
  }
}
