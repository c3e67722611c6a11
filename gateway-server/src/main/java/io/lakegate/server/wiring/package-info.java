/** Builds a gateway from its parts, opens its ports, and stops it. */
@NullMarked
package io.lakegate.server.wiring;

import org.jspecify.annotations.NullMarked;
