/** Sockets, worker threads and backpressure, for every protocol. Internal to this module. */
@NullMarked
package io.lakegate.wire.transport;

import org.jspecify.annotations.NullMarked;
