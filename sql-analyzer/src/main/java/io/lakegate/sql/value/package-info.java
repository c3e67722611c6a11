/** PostgreSQL's rules for single values: reading, showing, converting and comparing them. */
@NullMarked
package io.lakegate.sql.value;

import org.jspecify.annotations.NullMarked;
