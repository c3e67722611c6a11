package io.lakegate.api.table;

import io.lakegate.api.type.DataType;

/**
 * A top-level column of a table.
 *
 * @param id Iceberg's field id, which survives a rename
 * @param type {@link DataType#UNKNOWN} for a type that cannot be served: planning a scan that
 *     projects such a column is refused
 */
public record TableColumn(int id, String name, DataType type, boolean required) {}
