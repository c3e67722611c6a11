/** Chooses a sort key by replaying a table's recorded reads on a sample of its rows. */
@NullMarked
package io.lakegate.agent.layout;

import org.jspecify.annotations.NullMarked;
