/** Keeps small results, and lets identical queries that overlap share one run. */
@NullMarked
package io.lakegate.pipeline.cache;

import org.jspecify.annotations.NullMarked;
