/** Decides what to do to which table, and when. */
@NullMarked
package io.lakegate.agent;

import org.jspecify.annotations.NullMarked;
