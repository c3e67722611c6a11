/**
 * One client's session: its settings, its transaction, and the statements that only concern those.
 */
@NullMarked
package io.lakegate.pipeline.session;

import org.jspecify.annotations.NullMarked;
