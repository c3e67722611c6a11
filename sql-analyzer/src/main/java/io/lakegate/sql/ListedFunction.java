package io.lakegate.sql;

/** One overload, as {@code SHOW FUNCTIONS} lists it, and its place in the manual. */
public record ListedFunction(
    String name,
    String returnType,
    String argumentTypes,
    String functionType,
    boolean deterministic,
    String group) {}
