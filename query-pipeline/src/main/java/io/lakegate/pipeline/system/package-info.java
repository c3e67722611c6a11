/** The tables of the {@code system} schema. */
@NullMarked
package io.lakegate.pipeline.system;

import org.jspecify.annotations.NullMarked;
