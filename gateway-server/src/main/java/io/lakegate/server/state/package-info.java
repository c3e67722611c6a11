/** The state database: query history, recorded reads and maintenance events. */
@NullMarked
package io.lakegate.server.state;

import org.jspecify.annotations.NullMarked;
