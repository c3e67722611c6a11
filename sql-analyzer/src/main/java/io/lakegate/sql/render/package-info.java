/**
 * From the typed tree to each engine's SQL. All names in it are generated, and all text is quoted.
 */
@NullMarked
package io.lakegate.sql.render;

import org.jspecify.annotations.NullMarked;
