package io.lakegate.guard.privacy;

import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.guard.DataPolicy;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.scan.FileScan;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The types of the masked values that a statement's constants may stand for. A constant spreads to
 * other tables by joins and unions, so conditions are dropped by its type and not by its column.
 */
final class SensitiveTypes {
  private final Set<Type.TypeID> families = EnumSet.noneOf(Type.TypeID.class);

  static boolean isCompared(NestedField column, TableScan scan) {
    return scan.filterColumns().contains(column.fieldId())
        || scan.joinColumns().contains(column.fieldId());
  }

  /** Adds those of the columns that the policy masks and the statement uses. */
  void add(TableIdentity table, DataPolicy policy, Predicate<NestedField> used) {
    TableGuard guard = table.under(policy);
    for (Schema schema : table.schemas()) {
      for (NestedField column : schema.columns()) {
        if (guard.affects(column.fieldId()) && used.test(column)) {
          TypeUtil.indexById(Types.StructType.of(column))
              .values()
              .forEach(part -> families.add(family(part.type())));
          // A hash or the last four digits are compared as text, whatever the column's type.
          families.add(Type.TypeID.STRING);
        }
      }
    }
  }

  void addAll() {
    families.addAll(EnumSet.allOf(Type.TypeID.class));
  }

  boolean isEmpty() {
    return families.isEmpty();
  }

  /** The reads of the plans, without their conditions on these types. */
  List<QueryEvent.Read> reads(List<? extends ScanPlan> plans) {
    if (isEmpty()) {
      return LakeView.reads(plans);
    }
    return plans.stream()
        .flatMap(plan -> plan instanceof FileScan files ? read(files) : Stream.empty())
        .toList();
  }

  /** A join's keys go too, whatever their type: they tell which rows a constant has matched. */
  private Stream<QueryEvent.Read> read(FileScan files) {
    ScanFilter kept =
        ScanFilter.onlyOn(
            files.ownFilter(), id -> !families.contains(family(files.schema().findType(id))));
    return files.read().stream().map(read -> read.withFilter(kept));
  }

  private static Type.TypeID family(Type type) {
    return switch (type.typeId()) {
      case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> Type.TypeID.DECIMAL;
      case DATE, TIMESTAMP, TIMESTAMP_NANO -> Type.TypeID.TIMESTAMP;
      case FIXED, GEOMETRY, GEOGRAPHY -> Type.TypeID.BINARY;
      case VARIANT, UNKNOWN -> Type.TypeID.STRING;
      default -> type.typeId();
    };
  }
}
