/** The analyzer's public face: SQL text in, a classified and renderable statement out. */
@NullMarked
package io.lakegate.sql;

import org.jspecify.annotations.NullMarked;
