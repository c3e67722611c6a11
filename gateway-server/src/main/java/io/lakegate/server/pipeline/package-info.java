/** The path of a statement, from its text to its rows and its event. */
@NullMarked
package io.lakegate.server.pipeline;

import org.jspecify.annotations.NullMarked;
