/** Turns the values that a client uploads into Arrow batches of their columns' types. */
@NullMarked
package io.lakegate.pipeline.load;

import org.jspecify.annotations.NullMarked;
