/** HTTP on the admin port. */
@NullMarked
package io.lakegate.server.http;

import org.jspecify.annotations.NullMarked;
