package io.lakegate.api.type;

/** A column of a result, or a field of a struct. */
public record Column(String name, DataType type) {}
