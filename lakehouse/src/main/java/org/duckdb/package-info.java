/**
 * Lakegate's own additions to DuckDB's driver. They are in its package for its bindings of the C
 * API, since its public classes pass rows value by value and know no nested type.
 */
@NullMarked
package org.duckdb;

import org.jspecify.annotations.NullMarked;
