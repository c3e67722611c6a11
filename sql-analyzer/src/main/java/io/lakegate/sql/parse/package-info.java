/**
 * From text to syntax trees: what all dialects' parsers share, and PostgreSQL's parser. The build
 * generates the grammars from {@code src/main/grammar}.
 */
@NullMarked
package io.lakegate.sql.parse;

import org.jspecify.annotations.NullMarked;
