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
    Map<String, String> properties) {

  /**
   * One level of partitioning.
   *
   * @param transform in Iceberg's spelling: {@code identity}, {@code day}, {@code bucket[16]}
   */
  public record PartitionField(String column, String transform) {}
}
