/** What the agent needs from the state database. */
@NullMarked
package io.lakegate.agent.store;

import org.jspecify.annotations.NullMarked;
