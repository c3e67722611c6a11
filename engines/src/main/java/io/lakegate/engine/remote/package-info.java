/** What all engines behind a JDBC driver share: connections, health, cancelling and results. */
@NullMarked
package io.lakegate.engine.remote;

import org.jspecify.annotations.NullMarked;
