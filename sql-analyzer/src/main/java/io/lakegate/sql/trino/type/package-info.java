/** Trino's rules for types: coercions, casts, comparisons and arithmetic. */
@NullMarked
package io.lakegate.sql.trino.type;

import org.jspecify.annotations.NullMarked;
