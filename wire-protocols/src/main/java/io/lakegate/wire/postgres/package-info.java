/** The server's side of PostgreSQL's frontend/backend protocol, version 3.0. */
@NullMarked
package io.lakegate.wire.postgres;

import org.jspecify.annotations.NullMarked;
