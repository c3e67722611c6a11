package io.lakegate.guard.privacy;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.FieldMask;
import io.lakegate.api.table.MetadataTable;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.Column;
import io.lakegate.lake.catalog.TableState;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;

/** What the metadata tables of a masked or filtered table show. All that is not listed is null. */
final class MetadataMasks {
  private static final Set<String> SNAPSHOT_COLUMNS =
      Set.of("committed_at", "snapshot_id", "parent_id", "operation");

  /** Paths and partitions are safe only where no masked column has ever partitioned the table. */
  private static final Set<String> LAYOUT_COLUMNS =
      Set.of(
          """
          content file_path file_format spec_id partition record_count sort_order_id file_count \
          position_delete_record_count position_delete_file_count equality_delete_record_count \
          equality_delete_file_count last_updated_at last_updated_snapshot_id path \
          partition_spec_id added_snapshot_id added_data_files_count existing_data_files_count \
          deleted_data_files_count added_delete_files_count existing_delete_files_count \
          deleted_delete_files_count partition_summaries"""
              .split(" ", -1));

  private MetadataMasks() {}

  static Map<Integer, FieldMask> of(
      MetadataTable kind, TableSchema columns, TableState table, TableGuard guard) {
    if (kind == MetadataTable.HISTORY || kind == MetadataTable.REFS) {
      return Map.of();
    }
    boolean layout = kind != MetadataTable.SNAPSHOTS;
    if (layout && (guard.exposure() == Exposure.FILTERED || isPartitionedByMasked(table, guard))) {
      throw new GatewayException(
              ErrorCode.INSUFFICIENT_PRIVILEGE,
              "the %s of \"%s\" would tell about rows or values that are hidden from you"
                  .formatted(kind.sqlName(), table.name()))
          .withHint("Its snapshots, history and refs can be read.");
    }
    Map<Integer, FieldMask> masks = new HashMap<>();
    for (TableColumn column : columns.columns()) {
      if (column.name().equals("readable_metrics")) {
        masks.put(column.id(), metrics(column, table, guard));
      } else if (!(layout ? LAYOUT_COLUMNS : SNAPSHOT_COLUMNS).contains(column.name())) {
        masks.put(column.id(), FieldMask.NULL);
      }
    }
    return masks;
  }

  private static boolean isPartitionedByMasked(TableState table, TableGuard guard) {
    return table.metadata().specs().stream()
        .flatMap(spec -> spec.fields().stream())
        .anyMatch(field -> guard.affects(field.sourceId()));
  }

  /** The struct has a field for each primitive field of the table, under its path. */
  private static FieldMask metrics(TableColumn metrics, TableState table, TableGuard guard) {
    Map<String, FieldMask> hidden = new HashMap<>();
    for (Column part : metrics.type().fields()) {
      NestedField field = table.metadata().schema().findField(part.name());
      if (field == null || guard.affects(field.fieldId())) {
        hidden.put(part.name(), FieldMask.EXCLUDE);
      }
    }
    return hidden.size() == metrics.type().fields().size()
        ? FieldMask.EXCLUDE
        : new FieldMask.Parts(hidden);
  }
}
