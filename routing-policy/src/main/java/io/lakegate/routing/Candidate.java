package io.lakegate.routing;

import org.jspecify.annotations.Nullable;

/**
 * An engine of the endpoint's pool, as it stands for one query.
 *
 * @param objection why it must not run the query, or null
 * @param doubt why it should run the query only if no other can, or null
 */
public record Candidate(
    String name, Estimate estimate, @Nullable String objection, @Nullable String doubt) {}
