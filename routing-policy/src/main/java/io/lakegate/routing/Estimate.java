package io.lakegate.routing;

/**
 * The prediction for one query on one engine, under its present load.
 *
 * @param occupancy the share of the engine's slots that would then be taken or waited for
 */
public record Estimate(double millis, double cost, double occupancy) {}
