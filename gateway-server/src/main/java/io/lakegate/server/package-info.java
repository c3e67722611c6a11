/** The running gateway: wires the modules together, and owns the data directory. */
@NullMarked
package io.lakegate.server;

import org.jspecify.annotations.NullMarked;
