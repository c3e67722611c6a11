package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableDefinition;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** The partition spec of a new table. */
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

  private static GatewayException unknown(TableDefinition.PartitionField field) {
    return new GatewayException(
            ErrorCode.INVALID_TABLE_DEFINITION,
            "unknown partition transform \"" + field.transform() + "\"")
        .withHint("Use a column, or year, month, day, hour, bucket or truncate of one.");
  }
}
