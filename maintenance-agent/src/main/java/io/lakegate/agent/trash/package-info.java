/** The undo for dropped tables and swept files. */
@NullMarked
package io.lakegate.agent.trash;

import org.jspecify.annotations.NullMarked;
