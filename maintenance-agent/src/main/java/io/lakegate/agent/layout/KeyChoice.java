package io.lakegate.agent.layout;

import org.apache.iceberg.SortOrder;

/** A sort order that would pay for its rewrite, and the evidence in words. */
public record KeyChoice(SortOrder order, String reason) {}
