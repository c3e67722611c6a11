package io.lakegate.api.type;

/** A span of time. Months and days are kept apart because their lengths vary. */
public record Interval(int months, int days, long micros) {}
