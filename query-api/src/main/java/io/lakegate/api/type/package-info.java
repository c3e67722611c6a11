/** Data types, and the Java and Arrow forms of their values. */
@NullMarked
package io.lakegate.api.type;

import org.jspecify.annotations.NullMarked;
