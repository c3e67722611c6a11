/**
 * Everything that touches an Iceberg catalog or a table's files may live in this module: catalogs,
 * cached metadata, scan plans, reading and writing with DuckDB, and commits. It reads no client's
 * SQL, knows no user, and never deletes a committed file.
 *
 * <p>This package is the lake as the rest of the gateway sees it.
 */
@NullMarked
package io.lakegate.lake;

import org.jspecify.annotations.NullMarked;
