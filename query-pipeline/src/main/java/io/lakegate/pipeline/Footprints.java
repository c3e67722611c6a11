package io.lakegate.pipeline;

import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.Restriction;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.table.TableSchema;
import io.lakegate.guard.Footprint;
import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.SortField;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;

/** Turns a statement's scan plans into what the cost guard judges. */
final class Footprints {
  private Footprints() {}

  /** The cost is zero until an engine has been chosen. */
  static Footprint of(
      Statement statement, List<ScanPlan> plans, TableResolver visible, boolean confidential) {
    List<TableName> changed =
        statement instanceof Statement.Truncate truncate
            ? truncate.tables()
            : statement instanceof Statement.ChangeRows change && change.steps().target() != null
                ? List.of(change.table())
                : List.of();
    List<Footprint.Scan> scans = new ArrayList<>();
    for (ScanPlan plan : plans) {
      if (plan instanceof FileScan scan) {
        TableName name = scan.scan().table().name();
        // The engine may rewrite each file that it changes, whichever columns are named.
        long bytes =
            changed.contains(name)
                ? scan.files().stream().mapToLong(PlannedFile::bytes).sum()
                : Math.max(scan.size().bytes(), scan.size().uncachedBytes());
        Table table = scan.table().table();
        TableSchema shown = visible.table(scan.scan().table()).orElse(null);
        scans.add(
            shown == null
                ? new Footprint.Scan(null, bytes, List.of(), List.of())
                : new Footprint.Scan(
                    name,
                    bytes,
                    names(partitionKeys(table), scan, shown),
                    names(sortKeys(table), scan, shown)));
      }
    }
    return new Footprint(scans, 0.0, confidential);
  }

  private static Stream<Integer> partitionKeys(Table table) {
    return table.spec().fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(PartitionField::sourceId);
  }

  private static Stream<Integer> sortKeys(Table table) {
    Curve curve = TableLayout.declaredBy(table).curve();
    return curve == null
        ? table.sortOrder().fields().stream().map(SortField::sourceId)
        : curve.columns().stream();
  }

  private static List<String> names(Stream<Integer> ids, FileScan scan, TableSchema shown) {
    Map<Integer, Integer> parents = TypeUtil.indexParents(scan.schema().asStruct());
    return ids.filter(id -> isPlain(outermost(id, parents), shown))
        .map(id -> scan.schema().findColumnName(id))
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  /** A filter on a masked column skips nothing. */
  private static boolean isPlain(int id, TableSchema shown) {
    Restriction restriction = shown.restriction();
    return shown.column(id).isPresent()
        && (restriction == null || !restriction.masks().containsKey(id));
  }

  private static int outermost(int id, Map<Integer, Integer> parents) {
    Integer parent = parents.get(id);
    return parent == null ? id : outermost(parent, parents);
  }
}
