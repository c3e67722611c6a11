/** Parses MySQL's dialect. The build generates its grammar from {@code src/main/grammar/mysql}. */
@NullMarked
package io.lakegate.sql.mysql;

import org.jspecify.annotations.NullMarked;
