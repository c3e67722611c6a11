/** Tries layouts for real, on a branch that is removed afterwards. */
@NullMarked
package io.lakegate.agent.simulation;

import org.jspecify.annotations.NullMarked;
