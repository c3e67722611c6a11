/** Trino's functions. */
@NullMarked
package io.lakegate.sql.trino.function;

import org.jspecify.annotations.NullMarked;
