/** Trino, and the engines that speak its SQL. */
@NullMarked
package io.lakegate.engine.trino;

import org.jspecify.annotations.NullMarked;
