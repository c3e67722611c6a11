/** Takes a statement to the engines that can run it, best first. */
@NullMarked
package io.lakegate.pipeline.route;

import org.jspecify.annotations.NullMarked;
