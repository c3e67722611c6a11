/** The only code that deletes a table's files: snapshot expiry and orphan removal. */
@NullMarked
package io.lakegate.agent.cleanup;

import org.jspecify.annotations.NullMarked;
