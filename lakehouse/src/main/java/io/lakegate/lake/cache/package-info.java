/** The settings of the file cache. */
@NullMarked
package io.lakegate.lake.cache;

import org.jspecify.annotations.NullMarked;
