/**
 * Works out changes of rows with DuckDB: which rows go and come, whether the table's keys hold, and
 * the files that say so.
 */
@NullMarked
package io.lakegate.lake.change;

import org.jspecify.annotations.NullMarked;
