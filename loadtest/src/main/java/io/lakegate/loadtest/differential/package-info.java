/** Seeded random queries, whose answers are compared with those of the dialect's own server. */
@NullMarked
package io.lakegate.loadtest.differential;

import org.jspecify.annotations.NullMarked;
