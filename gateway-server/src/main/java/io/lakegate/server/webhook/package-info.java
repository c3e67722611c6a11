/** Announces events to other systems over HTTP. */
@NullMarked
package io.lakegate.server.webhook;

import org.jspecify.annotations.NullMarked;
