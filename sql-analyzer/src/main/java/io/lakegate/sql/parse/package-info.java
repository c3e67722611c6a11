/** From text to syntax trees, with PostgreSQL's tokens and Calcite's grammar, extended. */
@NullMarked
package io.lakegate.sql.parse;

import org.jspecify.annotations.NullMarked;
