/** Guards: facts about a statement in, a verdict out. */
@NullMarked
package io.lakegate.guard;

import org.jspecify.annotations.NullMarked;
