/** How a table's rows are arranged, for writes and rewrites alike. */
@NullMarked
package io.lakegate.lake.layout;

import org.jspecify.annotations.NullMarked;
