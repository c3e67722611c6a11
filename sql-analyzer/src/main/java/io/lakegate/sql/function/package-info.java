/** The allow-list of functions and operators: each one's signature, and its SQL for each engine. */
@NullMarked
package io.lakegate.sql.function;

import org.jspecify.annotations.NullMarked;
