/** The way in: takes a text through the parser and the binder. */
@NullMarked
package io.lakegate.sql.analyzer;

import org.jspecify.annotations.NullMarked;
