package io.lakegate.lake.scan;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.MetadataTable;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.TypeKind;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.type.IcebergValues;
import io.lakegate.lake.type.SqlTypes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Iceberg's metadata tables, as rows made by its own library. */
public final class MetadataScans {
  private MetadataScans() {}

  public static TableSchema columns(TableState table, TableRef ref) {
    return SqlTypes.columns(metadataTable(table, ref).schema(), Map.of());
  }

  public static RowScan plan(TableState table, TableScan scan) {
    Table metadata = metadataTable(table, scan.table());
    List<NestedField> fields = metadata.schema().columns();
    List<Integer> positions = new ArrayList<>();
    for (TableColumn column : scan.projected()) {
      NestedField field = metadata.schema().findField(column.id());
      if (column.type().is(TypeKind.UNKNOWN)) {
        throw SqlTypes.unsupported(field);
      }
      positions.add(fields.indexOf(field));
    }
    Snapshot snapshot = table.snapshot(scan.table().version());
    org.apache.iceberg.TableScan everything =
        snapshot == null || scan.table().version() instanceof TableVersion.Current
            ? metadata.newScan()
            : metadata.newScan().useSnapshot(snapshot.snapshotId());
    return new RowScan(
        scan,
        () ->
            stream(everything.planFiles())
                .flatMap(task -> stream(task.asDataTask().rows()))
                .map(row -> project(row, fields, positions)));
  }

  private static List<@Nullable Object> project(
      StructLike row, List<NestedField> fields, List<Integer> positions) {
    List<@Nullable Object> values = new ArrayList<>(positions.size());
    for (int position : positions) {
      values.add(IcebergValues.toSql(fields.get(position).type(), row.get(position, Object.class)));
    }
    return values;
  }

  private static Table metadataTable(TableState table, TableRef ref) {
    MetadataTable kind = requireNonNull(ref.metadata());
    boolean versioned =
        kind == MetadataTable.FILES
            || kind == MetadataTable.MANIFESTS
            || kind == MetadataTable.PARTITIONS;
    if (!versioned && !(ref.version() instanceof TableVersion.Current)) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "the metadata table \"" + kind.sqlName() + "\" has no earlier versions");
    }
    return MetadataTableUtils.createMetadataTableInstance(
        table.table(), MetadataTableType.valueOf(kind.name()));
  }

  private static <T> Stream<T> stream(CloseableIterable<T> items) {
    return StreamSupport.stream(items.spliterator(), false)
        .onClose(
            () -> {
              try {
                items.close();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }
}
