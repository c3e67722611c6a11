/**
 * A statement's life, from its text to its rows and its event: sessions, stages, handlers, caches
 * and the system catalogs. The module has no socket, HTTP, YAML or state database, and declares an
 * interface for whatever it needs stored.
 */
@NullMarked
package io.lakegate.pipeline;

import org.jspecify.annotations.NullMarked;
