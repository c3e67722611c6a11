/** The embedded engine. */
@NullMarked
package io.lakegate.engine.duckdb;

import org.jspecify.annotations.NullMarked;
