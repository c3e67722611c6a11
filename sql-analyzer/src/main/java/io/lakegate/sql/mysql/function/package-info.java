/** MySQL's functions, operators and conversions: its entries in the table of functions. */
@NullMarked
package io.lakegate.sql.mysql.function;

import org.jspecify.annotations.NullMarked;
