/**
 * Trino's dialect: its parser, and its rules for binding. The build generates its grammar from
 * {@code src/main/grammar/trino}.
 */
@NullMarked
package io.lakegate.sql.trino;

import org.jspecify.annotations.NullMarked;
