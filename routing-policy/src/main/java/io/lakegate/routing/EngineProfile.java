package io.lakegate.routing;

import io.lakegate.api.query.Shape;
import io.lakegate.api.scan.ScanPlan;

/** What the router knows about an engine, whatever the query. */
public record EngineProfile(String name, Speed speed, Price price) {
  Estimate estimate(Shape shape, ScanPlan.Size size) {
    double millis = speed.millis(shape, size);
    return new Estimate(millis, price.of(millis, size.bytes()));
  }
}
