/**
 * Trino's client protocol. {@link io.lakegate.wire.trino.TrinoServer} has HTTP, logins and the
 * order of pages; the pages come from {@link io.lakegate.wire.trino.Statements}.
 */
@NullMarked
package io.lakegate.wire.trino;

import org.jspecify.annotations.NullMarked;
