/** Applies masks, row filters and table access to the lake, and to all that tells about it. */
@NullMarked
package io.lakegate.server.privacy;

import org.jspecify.annotations.NullMarked;
