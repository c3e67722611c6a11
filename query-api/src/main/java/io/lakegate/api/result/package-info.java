/** Results as Arrow batches. */
@NullMarked
package io.lakegate.api.result;

import org.jspecify.annotations.NullMarked;
