/** Serves the web console, whose sources are this package's resources. */
@NullMarked
package io.lakegate.server.console;

import org.jspecify.annotations.NullMarked;
