/** Snowflake, as a reader of Iceberg tables that another catalog manages. */
@NullMarked
package io.lakegate.engine.snowflake;

import org.jspecify.annotations.NullMarked;
