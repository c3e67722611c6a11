/** Local copies of the files that DuckDB cannot read where they are. */
@NullMarked
package io.lakegate.lake.cache;

import org.jspecify.annotations.NullMarked;
