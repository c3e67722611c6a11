package io.lakegate.lake.catalog;

/**
 * A policy that a catalog stores for a table, as Apache Polaris does.
 *
 * @param type such as {@code system.snapshot-expiry}
 * @param name with its namespace
 * @param inherited whether it is attached to a namespace or the catalog, and not to the table
 * @param content JSON, as its owner wrote it
 */
public record StoredPolicy(String type, String name, boolean inherited, String content) {}
