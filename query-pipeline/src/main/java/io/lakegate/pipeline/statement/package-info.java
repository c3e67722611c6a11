/** A handler for each kind of statement. None of them applies a guard: the pipeline has. */
@NullMarked
package io.lakegate.pipeline.statement;

import org.jspecify.annotations.NullMarked;
