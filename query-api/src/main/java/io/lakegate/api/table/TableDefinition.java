package io.lakegate.api.table;

import java.util.List;
import java.util.Map;

/**
 * A table to create.
 *
 * @param schema the columns, with ids counting from 1
 * @param properties Iceberg table properties
 */
public record TableDefinition(
    TableName name,
    TableSchema schema,
    List<PartitionField> partitioning,
    Map<String, String> properties,
    List<SortField> sortOrder) {

  public TableDefinition(
      TableName name,
      TableSchema schema,
      List<PartitionField> partitioning,
      Map<String, String> properties) {
    this(name, schema, partitioning, properties, List.of());
  }

  /** One column of the order that the table declares, which its rewrites follow. */
  public record SortField(String column, boolean descending, boolean nullsFirst) {}

  /**
   * One level of partitioning.
   *
   * @param transform in Iceberg's spelling: {@code identity}, {@code day}, {@code bucket[16]}
   */
  public record PartitionField(String column, String transform) {}
}
