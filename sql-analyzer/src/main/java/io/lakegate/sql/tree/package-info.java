/** The typed tree: names resolved, implicit casts written out, constants folded. */
@NullMarked
package io.lakegate.sql.tree;

import org.jspecify.annotations.NullMarked;
