/** Turns the rows of a DuckDB query into Iceberg data files. */
@NullMarked
package io.lakegate.lake.write;

import org.jspecify.annotations.NullMarked;
