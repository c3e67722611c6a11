/** Routing: facts and engine states in, ranked engines with reasons out. No I/O. */
@NullMarked
package io.lakegate.routing;

import org.jspecify.annotations.NullMarked;
