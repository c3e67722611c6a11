/**
 * Sorts rows of primitive columns and writes them as Parquet, in DuckDB's process but without its
 * sort or its writer. {@link io.lakegate.lake.sort.ExternalSort} is the way in.
 */
@NullMarked
package io.lakegate.lake.sort;

import org.jspecify.annotations.NullMarked;
