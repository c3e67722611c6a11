package io.lakegate.engine.remote;

import java.time.Instant;

/**
 * What was last learnt about an engine.
 *
 * @param awake false if a query would first have to start a warehouse, or if that is not known
 * @param problem why it is not up, fit for clients; else empty
 */
public record EngineHealth(boolean up, boolean awake, String problem, Instant checkedAt) {}
