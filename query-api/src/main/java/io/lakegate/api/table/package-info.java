/** Names and schemas of tables. */
@NullMarked
package io.lakegate.api.table;

import org.jspecify.annotations.NullMarked;
