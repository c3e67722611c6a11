package io.lakegate.routing;

import io.lakegate.api.query.Shape;
import io.lakegate.api.scan.ScanPlan;

/** One statement, as far as its time and price go. */
public record Work(String fingerprint, Shape shape, ScanPlan.Size size) {}
