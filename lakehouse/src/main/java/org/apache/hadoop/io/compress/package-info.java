/** A codec that Hadoop lacks. Parquet's library looks for it under this name and no other. */
@NullMarked
package org.apache.hadoop.io.compress;

import org.jspecify.annotations.NullMarked;
