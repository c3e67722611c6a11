/** The tables of the {@code system} schema. */
@NullMarked
package io.lakegate.server.system;

import org.jspecify.annotations.NullMarked;
