/** The one way to change a table: stage files, commit, and resolve an outcome that is unknown. */
@NullMarked
package io.lakegate.lake.commit;

import org.jspecify.annotations.NullMarked;
