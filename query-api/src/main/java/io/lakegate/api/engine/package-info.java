/** The contract between the pipeline and the engines. */
@NullMarked
package io.lakegate.api.engine;

import org.jspecify.annotations.NullMarked;
