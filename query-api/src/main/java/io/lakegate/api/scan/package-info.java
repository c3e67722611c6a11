/** What a query reads from each table. */
@NullMarked
package io.lakegate.api.scan;

import org.jspecify.annotations.NullMarked;
