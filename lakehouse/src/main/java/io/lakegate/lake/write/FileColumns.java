package io.lakegate.lake.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.scan.TableScan;
import io.lakegate.api.type.TypeKind;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.lake.duckdb.StoredValues;
import io.lakegate.lake.type.SqlTypes;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** A table's columns as they are named, typed and numbered in the files that DuckDB writes. */
public final class FileColumns {
  private final Schema schema;
  private final Map<Integer, String> names = new LinkedHashMap<>();

  FileColumns(Schema schema) {
    this.schema = schema;
    // Readers go by field id, so a name that DuckDB would confuse with another can be changed.
    Set<String> taken = new HashSet<>(Set.of("rowid", "file_row_number"));
    for (NestedField field : schema.columns()) {
      if (SqlTypes.stored(field).is(TypeKind.UNKNOWN)) {
        throw SqlTypes.unsupported(field);
      }
      String name = field.name();
      while (!taken.add(name.toLowerCase(Locale.ROOT))) {
        name += "_";
      }
      names.put(field.fieldId(), DuckDbSql.identifier(name));
    }
  }

  /** Writes a query's rows, as stored and unchecked, to a scratch file with field ids. */
  public static void copy(DuckDbSession session, Schema schema, String query, Path file) {
    FileColumns columns = new FileColumns(schema);
    session.execute(
        "COPY (FROM (%s) AS given(%s)) TO %s (FORMAT parquet, COMPRESSION uncompressed, FIELD_IDS %s)"
            .formatted(
                query, columns.list(), DuckDbSql.string(file.toString()), columns.fieldIds()));
    ParquetTypes.restore(session, file, schema);
  }

  /** Writes a file of these columns that has no rows. */
  void writeEmpty(DuckDbSession session, Path file) {
    String nulls = "SELECT " + String.join(", ", Collections.nCopies(names.size(), "NULL"));
    session.execute(
        "COPY (FROM (%s) AS typed(%s) LIMIT 0) TO %s (FORMAT parquet, FIELD_IDS %s)"
            .formatted(cast(nulls), list(), DuckDbSql.string(file.toString()), fieldIds()));
  }

  Schema schema() {
    return schema;
  }

  String list() {
    return String.join(", ", names.values());
  }

  /** Casts a query's columns, by position, and fails on a value that the table must not hold. */
  String checkedRows(String query) {
    return "FROM (SELECT %s FROM (%s)) AS checked(%s)".formatted(checked(), cast(query), list());
  }

  /** The values of {@link #checkedRows}, from a query that has been {@link #cast}. */
  String checked() {
    return schema.columns().stream()
        .map(field -> ValueChecks.checked(field, TableScan.columnAlias(field.fieldId())))
        .collect(joining(", "));
  }

  /** Casts a query's columns, by position. */
  String cast(String query) {
    return select(query, (field, value) -> StoredValues.cast(value, field));
  }

  /** A query's columns, by position, from what SQL shows to what the table stores. */
  String stored(String query) {
    return StoredValues.areConverted(schema.asStruct())
        ? select(query, StoredValues::stored)
        : query;
  }

  private String select(String query, BiFunction<NestedField, String, String> value) {
    StringJoiner inputs = new StringJoiner(", ");
    StringJoiner casts = new StringJoiner(", ");
    for (NestedField field : schema.columns()) {
      String alias = TableScan.columnAlias(field.fieldId());
      inputs.add(alias);
      casts.add(value.apply(field, alias) + " AS " + alias);
    }
    return "SELECT " + casts + " FROM (" + query + ") AS given(" + inputs + ")";
  }

  /** The expression for a column, or for a field reached through structs; empty for any other. */
  Optional<String> reference(int fieldId) {
    return schema.columns().stream()
        .flatMap(
            field ->
                DuckDbSql.path(field, requireNonNull(names.get(field.fieldId())), fieldId).stream())
        .findFirst();
  }

  /** The value of {@code COPY}'s option {@code FIELD_IDS}. */
  String fieldIds() {
    return schema.columns().stream()
        .map(field -> names.get(field.fieldId()) + ": " + ids(field))
        .collect(joining(", ", "{", "}"));
  }

  private static String ids(NestedField field) {
    if (!field.type().isNestedType()) {
      return Integer.toString(field.fieldId());
    }
    return field.type().asNestedType().fields().stream()
        .map(child -> DuckDbSql.identifier(child.name()) + ": " + ids(child))
        .collect(joining(", ", "{__duckdb_field_id: " + field.fieldId() + ", ", "}"));
  }
}
