package io.lakegate.server.privacy;

import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.scan.FileScan;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** The rule of {@link Discretion}, for a statement that ran on an engine without the gateway. */
public final class ExternalReads {
  private ExternalReads() {}

  /**
   * Its reads, without the conditions that may hold a masked value.
   *
   * @param names those in its text, in lower case
   */
  public static List<QueryEvent.Read> storable(
      DataGuards guards, List<FileScan> plans, Set<String> names) {
    Set<Type.TypeID> sensitive = EnumSet.noneOf(Type.TypeID.class);
    for (FileScan plan : guards.masksAnything() ? plans : List.<FileScan>of()) {
      TableIdentity identity = guards.identity(plan.table());
      TableGuard guard = identity.under(guards.everything());
      for (Schema schema : identity.schemas()) {
        for (NestedField column : schema.columns()) {
          if (guard.affects(column.fieldId()) && isUsed(column, plan.scan(), names)) {
            sensitive.add(Discretion.family(column.type()));
            sensitive.add(Type.TypeID.STRING);
          }
        }
      }
    }
    return plans.stream()
        .flatMap(
            plan ->
                plan.read().stream()
                    .map(read -> read.withFilter(without(sensitive, read.filter(), plan.schema()))))
        .toList();
  }

  private static boolean isUsed(NestedField column, TableScan scan, Set<String> names) {
    return names.contains(column.name().toLowerCase(Locale.ROOT))
        || scan.filterColumns().contains(column.fieldId())
        || scan.joinColumns().contains(column.fieldId());
  }

  private static ScanFilter without(Set<Type.TypeID> types, ScanFilter filter, Schema schema) {
    return ScanFilter.onlyOn(filter, id -> !types.contains(Discretion.family(schema.findType(id))));
  }
}
