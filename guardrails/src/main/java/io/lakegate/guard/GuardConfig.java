package io.lakegate.guard;

/**
 * The guards of one endpoint.
 *
 * @param readOnly refuses every statement that would change a table or the catalog
 */
public record GuardConfig(boolean readOnly) {}
