/** PostgreSQL's regular expressions: read, matched by its rules, and spelt for the engines. */
@NullMarked
package io.lakegate.sql.regex;

import org.jspecify.annotations.NullMarked;
