package io.lakegate.routing;

import org.jspecify.annotations.Nullable;

/**
 * An engine of the endpoint's pool, as it stands for one query.
 *
 * @param objection why it cannot give the right answer, or null when it can
 */
public record Candidate(EngineProfile engine, @Nullable String objection) {}
