/** Users, their passwords and tokens, and the server's certificate. */
@NullMarked
package io.lakegate.server.login;

import org.jspecify.annotations.NullMarked;
