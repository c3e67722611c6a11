package io.lakegate.server.offload;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.engine.trino.TrinoCluster;
import io.lakegate.engine.trino.TrinoPage;
import io.lakegate.pipeline.endpoint.PassThrough;
import io.lakegate.routing.Price;
import io.lakegate.server.state.StoredOffloads.Costs;

/** An endpoint's pass-through engine, with the client that speaks to it. */
record Cluster(PassThrough config, TrinoCluster client) {
  /** What a query has taken there, by its last page. */
  Costs costs(TrinoPage last) {
    JsonNode stats = last.head().path("stats");
    double millis = stats.path("elapsedTimeMillis").asDouble();
    double running = Math.max(0, millis - stats.path("queuedTimeMillis").asDouble());
    Price price = config.engine().tracker().profile().price();
    return new Costs(
        millis,
        stats.path("cpuTimeMillis").asDouble(),
        price.of(running, stats.path("physicalInputBytes").asLong()),
        0,
        0);
  }
}
