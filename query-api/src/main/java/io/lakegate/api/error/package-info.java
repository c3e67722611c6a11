/** The one exception that reaches clients, and its codes. */
@NullMarked
package io.lakegate.api.error;

import org.jspecify.annotations.NullMarked;
