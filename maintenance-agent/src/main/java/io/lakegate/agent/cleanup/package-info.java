/**
 * The only code that deletes a table's committed files. Expiry, the orphan sweep and the purge find
 * candidates; only the proof of their ownership deletes them.
 */
@NullMarked
package io.lakegate.agent.cleanup;

import org.jspecify.annotations.NullMarked;
