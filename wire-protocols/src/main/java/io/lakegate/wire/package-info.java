/**
 * Bytes in and out: the framing, logins, portals and type encodings of each protocol. The module
 * knows sessions by their interfaces, and neither reads the lake nor analyzes SQL.
 */
@NullMarked
package io.lakegate.wire;

import org.jspecify.annotations.NullMarked;
