/** Arrow Flight SQL: logins, prepared statements, metadata, and results as Arrow batches. */
@NullMarked
package io.lakegate.wire.flight;

import org.jspecify.annotations.NullMarked;
