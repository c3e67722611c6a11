/** What every query engine offers the pipeline. */
@NullMarked
package io.lakegate.engine;

import org.jspecify.annotations.NullMarked;
