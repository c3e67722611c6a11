/** MySQL's client/server protocol, version 10. */
@NullMarked
package io.lakegate.wire.mysql;

import org.jspecify.annotations.NullMarked;
