/** Iceberg catalogs, their storage, and the cache of table metadata. */
@NullMarked
package io.lakegate.lake.catalog;

import org.jspecify.annotations.NullMarked;
