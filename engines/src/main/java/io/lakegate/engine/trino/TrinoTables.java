package io.lakegate.engine.trino;

import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableVersion;
import io.lakegate.engine.remote.Names;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.type.SqlTypes;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Which tables Trino can read, and the SQL that reads one at its planned snapshot. Trino shows a
 * snapshot with the schema of its day, so columns are matched by field id and brought up to date.
 */
final class TrinoTables {
  private static final int MAX_FORMAT_VERSION = 2;

  private TrinoTables() {}

  static Optional<String> refusal(FileScan scan) {
    // A table with no snapshot is never named in the SQL.
    return scan.snapshotId().isEmpty()
        ? Optional.empty()
        : refusal(scan.table().name(), scan.table().metadata(), shownSchema(scan));
  }

  static Optional<String> refusal(TableName name, TableMetadata table, Schema schema) {
    String path = name.schema() + "." + name.name();
    String subject = "table \"" + name + "\" ";
    if (!path.equals(path.toLowerCase(Locale.ROOT))) {
      return Optional.of(
          subject + "has capitals in its name, and Trino folds all names to lower case");
    } else if (name.name().contains("$") || name.schema().equals("information_schema")) {
      return Optional.of(subject + "has a name that Trino keeps for its own tables");
    } else if (table.formatVersion() > MAX_FORMAT_VERSION) {
      return Optional.of(
          subject
              + "is in Iceberg format "
              + table.formatVersion()
              + ", whose deletion vectors and default values Trino 476 does not read");
    }
    return Names.clash(schema)
        .map(
            column -> subject + "has columns that differ only by case, such as \"" + column + "\"");
  }

  private static Schema shownSchema(FileScan scan) {
    return scan.table().schema(new TableVersion.Snapshot(scan.snapshotId().orElseThrow()));
  }

  static String relation(FileScan scan, String catalog) {
    Schema shown = scan.snapshotId().isEmpty() ? new Schema() : shownSchema(scan);
    StringJoiner select = new StringJoiner(", ", "(SELECT ", "").setEmptyValue("(SELECT 1 AS one");
    for (TableColumn column : scan.scan().projected()) {
      NestedField then = shown.asStruct().field(column.id());
      String value =
          then == null
              ? "NULL"
              : evolved(
                  Quoting.identifier(then.name()), then, scan.schema().findField(column.id()));
      if (then != null && isRenamed(then, scan.table().metadata().schema())) {
        // Trino 476 holds a condition on the snapshot's name against today's column of that name.
        // None gets past a volatile value.
        value = "IF(random() < 2, " + value + ")";
      }
      String type = ReportedTypes.carrier(column.type());
      boolean asStored = then != null && type.equals(ReportedTypes.carrier(SqlTypes.stored(then)));
      select.add(
          (asStored ? value : "CAST(" + value + " AS " + type + ")")
              + " AS "
              + TableScan.columnAlias(column.id()));
    }
    return scan.snapshotId().isEmpty()
        ? select + " WHERE false)"
        : select
            + " FROM "
            + Names.table(catalog, scan.table().name())
            + " FOR VERSION AS OF "
            + scan.snapshotId().getAsLong()
            + ")";
  }

  private static boolean isRenamed(NestedField then, Schema today) {
    return TypeUtil.indexNameById(Types.StructType.of(then)).entrySet().stream()
        .anyMatch(field -> !field.getValue().equals(today.findColumnName(field.getKey())));
  }

  /** A value of an older type, with the fields of today's in their places. A cast does the rest. */
  private static String evolved(String value, NestedField then, NestedField now) {
    Type type = now.type();
    if (type.isPrimitiveType() || type.equals(then.type())) {
      return value;
    }
    List<NestedField> before = then.type().asNestedType().fields();
    List<NestedField> after = type.asNestedType().fields();
    String item = "e" + now.fieldId();
    if (type.isListType()) {
      return "transform("
          + value
          + ", "
          + item
          + " -> "
          + evolved(item, before.get(0), after.get(0))
          + ")";
    } else if (type.isMapType()) {
      return "transform_values("
          + value
          + ", (k"
          + item
          + ", "
          + item
          + ") -> "
          + evolved(item, before.get(1), after.get(1))
          + ")";
    }
    StringJoiner fields = new StringJoiner(", ", "ROW(", ")");
    for (NestedField field : after) {
      NestedField old = then.type().asStructType().field(field.fieldId());
      fields.add(
          old == null
              ? "NULL"
              : evolved(value + "[" + (before.indexOf(old) + 1) + "]", old, field));
    }
    return "IF("
        + value
        + " IS NOT NULL, CAST("
        + fields
        + " AS "
        + ReportedTypes.carrier(SqlTypes.stored(now))
        + "))";
  }
}
