package io.lakegate.routing;

/** What the configuration says about an engine. */
public record EngineProfile(String name, Speed speed, Price price, Limits limits) {}
