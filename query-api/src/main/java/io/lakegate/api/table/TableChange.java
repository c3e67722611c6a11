package io.lakegate.api.table;

import io.lakegate.api.table.TableDefinition.PartitionField;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What {@code ALTER TABLE} makes of a table's definition.
 *
 * @param schema as it is to be. A column that stays keeps its field id, and a new one's is negative
 * @param computedFrom for each column whose values are computed anew, the field ids that they come
 *     from
 * @param repartitions whether all partition fields go, but those that are added
 */
public record TableChange(
    TableName table,
    TableSchema schema,
    Map<Integer, Set<Integer>> computedFrom,
    boolean repartitions,
    List<PartitionField> addedFields,
    List<PartitionField> droppedFields,
    Map<String, String> setProperties,
    Set<String> resetProperties) {

  /** Changes nothing but what is declared. */
  public static TableChange declaring(TableName table, TableSchema schema, Declarations declared) {
    return new TableChange(
        table,
        new TableSchema(schema.columns(), declared),
        Map.of(),
        false,
        List.of(),
        List.of(),
        Map.of(),
        Set.of());
  }
}
