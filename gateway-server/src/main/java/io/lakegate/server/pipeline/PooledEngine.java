package io.lakegate.server.pipeline;

import io.lakegate.engine.Engine;
import io.lakegate.routing.EngineProfile;

/** A running engine, with what the router knows about it. */
public record PooledEngine(Engine engine, EngineProfile profile) {}
