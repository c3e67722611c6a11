/** The {@code maintenance} section of the configuration. */
@NullMarked
package io.lakegate.agent.config;

import org.jspecify.annotations.NullMarked;
