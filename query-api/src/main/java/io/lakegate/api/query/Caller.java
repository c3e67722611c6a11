package io.lakegate.api.query;

/**
 * Who sent a statement, and how.
 *
 * @param protocol {@code postgres}, for instance
 * @param application the name that the client gave itself, or empty
 */
public record Caller(String user, String endpoint, String protocol, String application) {}
