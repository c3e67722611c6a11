/**
 * PostgreSQL's system catalogs, {@code pg_catalog} and {@code information_schema}, over the lake.
 */
@NullMarked
package io.lakegate.pipeline.catalog;

import org.jspecify.annotations.NullMarked;
