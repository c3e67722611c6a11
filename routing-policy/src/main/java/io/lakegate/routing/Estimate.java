package io.lakegate.routing;

/** The predicted time and money for one query on one engine. */
public record Estimate(double millis, double cost) {}
