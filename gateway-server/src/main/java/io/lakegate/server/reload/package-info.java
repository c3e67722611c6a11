/** Applies a changed configuration to a running gateway. */
@NullMarked
package io.lakegate.server.reload;

import org.jspecify.annotations.NullMarked;
