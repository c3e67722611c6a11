/** What the gateway tells monitoring systems: metrics and logs. */
@NullMarked
package io.lakegate.server.metrics;

import org.jspecify.annotations.NullMarked;
