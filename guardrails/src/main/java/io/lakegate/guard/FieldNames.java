package io.lakegate.guard;

import java.util.Set;

/**
 * Everything by which a rule can choose a column or a nested field, today or in the past.
 *
 * @param tables the full names of its table
 * @param paths its dotted paths within the table
 * @param tags in lower case
 */
public record FieldNames(Set<String> tables, Set<String> paths, Set<String> tags) {}
