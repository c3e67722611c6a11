/**
 * The child process that holds a DuckDB instance, and the messages that it exchanges with the
 * gateway. It knows nothing of catalogs or users' rights, and gets no credential.
 */
@NullMarked
package io.lakegate.lake.duckdb.worker;

import org.jspecify.annotations.NullMarked;
