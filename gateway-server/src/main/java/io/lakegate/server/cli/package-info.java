/** The {@code lakegate} command. */
@NullMarked
package io.lakegate.server.cli;

import org.jspecify.annotations.NullMarked;
