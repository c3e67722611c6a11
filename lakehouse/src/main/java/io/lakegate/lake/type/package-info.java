/** Types and values, between SQL and Iceberg. */
@NullMarked
package io.lakegate.lake.type;

import org.jspecify.annotations.NullMarked;
