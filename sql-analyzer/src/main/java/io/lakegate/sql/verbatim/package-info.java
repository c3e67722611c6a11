/** What can be told of SQL in an engine's own dialect, which is passed on without being parsed. */
@NullMarked
package io.lakegate.sql.verbatim;

import org.jspecify.annotations.NullMarked;
