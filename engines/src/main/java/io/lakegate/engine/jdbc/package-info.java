/** Any engine that has a JDBC driver and speaks one of the gateway's dialects. */
@NullMarked
package io.lakegate.engine.jdbc;

import org.jspecify.annotations.NullMarked;
