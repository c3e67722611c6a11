/**
 * Endpoints that stand before a Trino cluster: what passes through to it, and the proof of answers
 * and of rights on which a query is taken off it.
 */
@NullMarked
package io.lakegate.server.offload;

import org.jspecify.annotations.NullMarked;
