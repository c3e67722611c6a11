/**
 * MySQL's dialect: its parser, and its rules for binding. The build generates its grammar from
 * {@code src/main/grammar/mysql}.
 */
@NullMarked
package io.lakegate.sql.mysql;

import org.jspecify.annotations.NullMarked;
