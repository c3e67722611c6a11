/** Measures tables, and says what is wrong with them and what would help. */
@NullMarked
package io.lakegate.agent.health;

import org.jspecify.annotations.NullMarked;
