/** Rewrites data files of an Iceberg table: plan, run, verify, commit. */
@NullMarked
package io.lakegate.compactor;

import org.jspecify.annotations.NullMarked;
