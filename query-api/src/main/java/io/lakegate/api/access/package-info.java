/** Who may connect, and on what terms: logins, TLS and limits, the same for every protocol. */
@NullMarked
package io.lakegate.api.access;

import org.jspecify.annotations.NullMarked;
