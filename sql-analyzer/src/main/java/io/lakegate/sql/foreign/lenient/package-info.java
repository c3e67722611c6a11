/** The grammar for SQL that has already run elsewhere. It reads what it can, and skips the rest. */
@NullMarked
package io.lakegate.sql.foreign.lenient;

import org.jspecify.annotations.NullMarked;
