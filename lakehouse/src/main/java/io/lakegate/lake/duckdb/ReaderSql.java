package io.lakegate.lake.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.type.IcebergValues;
import io.lakegate.lake.type.SqlTypes;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;

/**
 * The SQL with which DuckDB reads Iceberg data files by field id. Each method gives a parenthesized
 * query that offers columns under their {@link TableScan#columnAlias}.
 */
public final class ReaderSql {
  private ReaderSql() {}

  /** The projected columns of exactly the planned files. */
  public static String relation(FileScan plan) {
    return relation(plan.schema(), plan.scan().projected(), plan.files());
  }

  /**
   * Every column of the table's schema, in order and as stored, from files that need not be
   * committed. Deletes are not applied: the caller must know that none concerns these files.
   */
  public static String relation(Table table, Collection<? extends DataFile> files) {
    Map<Integer, PartitionSpec> specs = table.specs();
    Schema schema = table.schema();
    return relation(
        schema,
        SqlTypes.columns(schema, Map.of()).columns(),
        files.stream()
            .map(file -> new PlannedFile(file, requireNonNull(specs.get(file.specId()))))
            .toList());
  }

  private static String relation(
      Schema schema, List<TableColumn> columns, List<PlannedFile> files) {
    StringJoiner select = new StringJoiner(", ", "(SELECT ", "").setEmptyValue("(SELECT 1 AS one");
    // With no column wanted, DuckDB still needs a schema: one field that no file has.
    StringJoiner fields =
        new StringJoiner(", ", "MAP {", "}")
            .setEmptyValue(
                "MAP {2147483000: {name: 'absent', type: 'INTEGER', default_value: NULL}}");
    for (TableColumn column : columns) {
      NestedField field = schema.findField(column.id());
      if (column.type().is(TypeKind.UNKNOWN)) {
        throw SqlTypes.unsupported(field);
      }
      String alias = TableScan.columnAlias(column.id());
      select.add(
          files.isEmpty()
              ? "CAST(NULL AS " + DuckDbSql.type(column.type()) + ") AS " + alias
              : alias);
      fields.add(entry(field, alias, column.type()));
    }
    if (files.isEmpty()) {
      return select + " WHERE false)";
    }
    String paths =
        files.stream()
            .map(file -> DuckDbSql.pathPattern(file.readablePath()))
            .collect(joining(", "));
    // Parquet's bounds leave NaN out, so unless told DuckDB skips row groups in which it matches.
    return select
        + " FROM read_parquet(["
        + paths
        + "], hive_partitioning = false, can_have_nan = true, schema = "
        + fields
        + "))";
  }

  private static String entry(NestedField field, String name, DataType type) {
    StringJoiner children = new StringJoiner(", ", ", children: MAP {", "}").setEmptyValue("");
    for (int i = 0; i < type.fields().size(); i++) {
      Column child = type.fields().get(i);
      children.add(entry(field.type().asNestedType().fields().get(i), child.name(), child.type()));
    }
    return field.fieldId()
        + ": {name: "
        + DuckDbSql.string(name)
        + ", type: "
        + DuckDbSql.string(DuckDbSql.type(type))
        + ", default_value: "
        + defaultValue(field)
        + children
        + "}";
  }

  /** The value of a field in files written before it was added, as text that DuckDB casts. */
  private static String defaultValue(NestedField field) {
    if (field.initialDefault() == null) {
      return "NULL";
    } else if (!field.type().isPrimitiveType()) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "the default of the nested column \"" + field.name() + "\" cannot be read yet");
    }
    Object value = IcebergValues.toSql(field.type(), field.initialDefault());
    if (value instanceof ByteBuffer bytes) {
      return DuckDbSql.string(
          HexFormat.of().withPrefix("\\x").formatHex(ByteBuffers.toByteArray(bytes)));
    } else if (value instanceof LocalDateTime time) {
      return DuckDbSql.string(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
    }
    return DuckDbSql.string(
        value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value));
  }
}
