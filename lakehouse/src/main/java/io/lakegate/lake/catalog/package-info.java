/** Iceberg catalogs, their storage, and the caches of table metadata and of files. */
@NullMarked
package io.lakegate.lake.catalog;

import org.jspecify.annotations.NullMarked;
