/**
 * The lake as the rest of the gateway sees it: catalogs, one statement's view of them, and commits.
 */
@NullMarked
package io.lakegate.lake;

import org.jspecify.annotations.NullMarked;
