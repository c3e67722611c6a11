/** The endpoints, their running engines, and the clients that are connected to them. */
@NullMarked
package io.lakegate.pipeline.endpoint;

import org.jspecify.annotations.NullMarked;
