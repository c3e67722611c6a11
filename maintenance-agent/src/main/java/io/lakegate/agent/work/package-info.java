/** The steps of the maintenance sequence, when each is due, and the events that they leave. */
@NullMarked
package io.lakegate.agent.work;

import org.jspecify.annotations.NullMarked;
