/** The gateway's side of its DuckDB workers: starting them, sharing them out, and ending them. */
@NullMarked
package io.lakegate.lake.duckdb.process;

import org.jspecify.annotations.NullMarked;
