/** The maintenance procedures, under the names and with the arguments that Spark gives them. */
@NullMarked
package io.lakegate.agent.procedure;

import org.jspecify.annotations.NullMarked;
