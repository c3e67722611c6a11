/** Adds the queries of engines that bypass the gateway to the stored workload. */
@NullMarked
package io.lakegate.server.telemetry;

import org.jspecify.annotations.NullMarked;
