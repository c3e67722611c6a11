/** The one way in, for every protocol. */
@NullMarked
package io.lakegate.api.session;

import org.jspecify.annotations.NullMarked;
