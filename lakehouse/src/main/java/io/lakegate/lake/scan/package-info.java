/** Scan plans, made from cached manifests. */
@NullMarked
package io.lakegate.lake.scan;

import org.jspecify.annotations.NullMarked;
