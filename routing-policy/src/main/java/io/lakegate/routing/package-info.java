/**
 * Facts and engine states in, ranked engines with reasons out, and the queue of each engine. The
 * module does no I/O.
 */
@NullMarked
package io.lakegate.routing;

import org.jspecify.annotations.NullMarked;
