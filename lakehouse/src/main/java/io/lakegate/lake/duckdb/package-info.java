/** Embedded DuckDB instances, the SQL that reads data files, and DuckDB's errors. */
@NullMarked
package io.lakegate.lake.duckdb;

import org.jspecify.annotations.NullMarked;
