/**
 * Finds the tables and filters in the SQL of Trino, Snowflake and Spark. That SQL has already run,
 * so nothing here validates it: what is not understood costs one condition, never the statement.
 */
@NullMarked
package io.lakegate.sql.foreign;

import org.jspecify.annotations.NullMarked;
