/** The plans that {@code EXPLAIN} shows, in the formats of each dialect. */
@NullMarked
package io.lakegate.pipeline.explain;

import org.jspecify.annotations.NullMarked;
