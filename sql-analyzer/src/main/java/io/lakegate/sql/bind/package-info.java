/** From syntax to the typed tree, by PostgreSQL's rules for names, types and overloads. */
@NullMarked
package io.lakegate.sql.bind;

import org.jspecify.annotations.NullMarked;
