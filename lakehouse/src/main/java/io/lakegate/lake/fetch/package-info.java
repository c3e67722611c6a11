/** Brings the wanted parts of Parquet files from their store into the file cache. */
@NullMarked
package io.lakegate.lake.fetch;

import org.jspecify.annotations.NullMarked;
