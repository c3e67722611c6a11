/** Reading a session's results and writing their values, for every protocol. Internal. */
@NullMarked
package io.lakegate.wire.result;

import org.jspecify.annotations.NullMarked;
