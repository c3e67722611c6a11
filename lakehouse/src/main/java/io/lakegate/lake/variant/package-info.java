/** The bytes of Iceberg's variants: to JSON, from JSON, and out of shredded columns. */
@NullMarked
package io.lakegate.lake.variant;

import org.jspecify.annotations.NullMarked;
