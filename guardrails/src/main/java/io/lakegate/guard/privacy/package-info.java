/** Applies masks, row filters and table access to the lake, and to all that tells about it. */
@NullMarked
package io.lakegate.guard.privacy;

import org.jspecify.annotations.NullMarked;
