package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableChange;
import io.lakegate.api.table.TableDefinition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types.NestedField;

/** The partition spec of a new table, and changes to that of an existing one. */
final class Partitioning {
  private static final Pattern TRANSFORM = Pattern.compile("([a-z]+)(?:\\[(\\d{1,9})])?");

  private Partitioning() {}

  static PartitionSpec spec(Schema schema, List<TableDefinition.PartitionField> fields) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    Set<String> names =
        schema.columns().stream()
            .map(NestedField::name)
            .collect(Collectors.toCollection(HashSet::new));
    for (TableDefinition.PartitionField field : fields) {
      String column = field.column();
      if (schema.asStruct().field(column) == null) {
        throw new GatewayException(
            ErrorCode.UNDEFINED_COLUMN,
            "column \"" + column + "\" named in partition key does not exist");
      }
      Matcher transform = TRANSFORM.matcher(field.transform());
      if (!transform.matches()) {
        throw unknown(field);
      }
      String kind = transform.group(1);
      String name = column + "_" + (kind.equals("truncate") ? "trunc" : kind);
      while (!names.add(name)) {
        name += "_";
      }
      switch (transform.group(2) == null ? kind : kind + "[]") {
        case "identity" -> spec.identity(column);
        case "year" -> spec.year(column, name);
        case "month" -> spec.month(column, name);
        case "day" -> spec.day(column, name);
        case "hour" -> spec.hour(column, name);
        case "void" -> spec.alwaysNull(column, name);
        case "bucket[]" -> spec.bucket(column, Integer.parseInt(transform.group(2)), name);
        case "truncate[]" -> spec.truncate(column, Integer.parseInt(transform.group(2)), name);
        default -> throw unknown(field);
      }
    }
    return spec.build();
  }

  /** Files that exist stay as they are. The table's columns are already those of the change. */
  static void evolve(Table table, TableChange change) {
    List<TableDefinition.PartitionField> before =
        table.spec().fields().stream()
            .filter(field -> !field.transform().isVoid())
            .map(
                field ->
                    new TableDefinition.PartitionField(
                        table.schema().findColumnName(field.sourceId()),
                        field.transform().toString()))
            .toList();
    List<TableDefinition.PartitionField> after =
        new ArrayList<>(change.repartitions() ? List.of() : before);
    for (TableDefinition.PartitionField field : change.droppedFields()) {
      if (!after.remove(field)) {
        throw new GatewayException(
            ErrorCode.UNDEFINED_OBJECT,
            "the table is not partitioned by "
                + field.transform()
                + " of \""
                + field.column()
                + "\"");
      }
    }
    for (TableDefinition.PartitionField field : change.addedFields()) {
      if (after.contains(field)) {
        throw new GatewayException(
            ErrorCode.DUPLICATE_OBJECT,
            "the table is already partitioned by "
                + field.transform()
                + " of \""
                + field.column()
                + "\"");
      }
      after.add(field);
    }
    if (!Set.copyOf(after).equals(Set.copyOf(before))) {
      UpdatePartitionSpec update = table.updateSpec();
      before.stream()
          .filter(field -> !after.contains(field))
          .forEach(field -> update.removeField(term(field)));
      after.stream()
          .filter(field -> !before.contains(field))
          .forEach(field -> update.addField(term(field)));
      update.commit();
    }
  }

  private static Term term(TableDefinition.PartitionField field) {
    return Expressions.transform(field.column(), Transforms.fromString(field.transform()));
  }

  private static GatewayException unknown(TableDefinition.PartitionField field) {
    return new GatewayException(
            ErrorCode.INVALID_TABLE_DEFINITION,
            "unknown partition transform \"" + field.transform() + "\"")
        .withHint("Use a column, or year, month, day, hour, bucket or truncate of one.");
  }
}
