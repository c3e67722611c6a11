/** Gives out the numbers of serial, identity and {@code AUTO_INCREMENT} columns. */
@NullMarked
package io.lakegate.pipeline.counter;

import org.jspecify.annotations.NullMarked;
