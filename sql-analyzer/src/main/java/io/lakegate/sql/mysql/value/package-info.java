/** MySQL's rules for reading, showing and converting single values. */
@NullMarked
package io.lakegate.sql.mysql.value;

import org.jspecify.annotations.NullMarked;
