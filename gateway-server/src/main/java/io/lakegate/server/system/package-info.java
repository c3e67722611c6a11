/** The tables of the {@code system} schema whose rows are in the state database. */
@NullMarked
package io.lakegate.server.system;

import org.jspecify.annotations.NullMarked;
