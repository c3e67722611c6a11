/** What is known about a statement, before and after it runs. */
@NullMarked
package io.lakegate.api.query;

import org.jspecify.annotations.NullMarked;
