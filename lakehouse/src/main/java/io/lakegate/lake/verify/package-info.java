/** Evidence that a file was read right, from sources that owe nothing to DuckDB. */
@NullMarked
package io.lakegate.lake.verify;

import org.jspecify.annotations.NullMarked;
