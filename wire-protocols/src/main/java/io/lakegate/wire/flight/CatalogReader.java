package io.lakegate.wire.flight;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.arrow.flight.sql.FlightSqlColumnMetadata;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Learns about schemas and tables by querying the session's system catalogs, so that a client is
 * shown exactly what it may see in SQL.
 */
final class CatalogReader {
  static final String TABLE = "TABLE";
  static final String VIEW = "VIEW";

  private static final String OWN_SCHEMAS = "('pg_catalog', 'information_schema')";

  private final SessionCall work;

  record Table(String schema, String name) {}

  CatalogReader(SessionCall work) {
    this.work = work;
  }

  /** The endpoint's name, which also serves as the first part of a table's name. */
  String catalog() {
    return requireNonNull(rows("SELECT current_database()").get(0).get(0));
  }

  List<String> schemas(String pattern) {
    return rows(
            "SELECT nspname FROM pg_catalog.pg_namespace WHERE nspname LIKE $1 AND nspname NOT IN "
                + OWN_SCHEMAS
                + " ORDER BY 1",
            pattern)
        .stream()
        .map(row -> requireNonNull(row.get(0)))
        .toList();
  }

  /** In order, each with its type. */
  Map<Table, String> tables(String schemaPattern, String namePattern) {
    Map<Table, String> types = new LinkedHashMap<>();
    rows(
            "SELECT table_schema, table_name, table_type FROM information_schema.tables"
                + " WHERE table_schema LIKE $1 AND table_name LIKE $2 AND table_schema NOT IN "
                + OWN_SCHEMAS
                + " ORDER BY 1, 2",
            schemaPattern,
            namePattern)
        .forEach(row -> types.put(table(row), VIEW.equals(row.get(2)) ? VIEW : TABLE));
    return types;
  }

  private static Table table(List<@Nullable String> row) {
    return new Table(requireNonNull(row.get(0)), requireNonNull(row.get(1)));
  }

  /** The schemas of the matching tables. One whose metadata cannot be read has none. */
  Map<Table, Schema> columns(String catalog, String schemaPattern, String namePattern) {
    Map<Table, Schema> schemas = new HashMap<>();
    rows(
            """
            SELECT n.nspname, c.relname, a.attname, a.attnotnull, col_description(c.oid, a.attnum),
              pg_get_serial_sequence(c.oid::regclass::text, a.attname)
            FROM pg_catalog.pg_attribute a
            JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname LIKE $1 AND c.relname LIKE $2 AND n.nspname NOT IN %s
            ORDER BY a.attnum"""
                .formatted(OWN_SCHEMAS),
            schemaPattern,
            namePattern)
        .stream()
        .collect(Collectors.groupingBy(CatalogReader::table))
        .forEach((table, attributes) -> schemas.put(table, schema(catalog, table, attributes)));
    return schemas;
  }

  /** The catalogs show nested types as JSON, so the types come from describing a query. */
  private Schema schema(String catalog, Table table, List<List<@Nullable String>> attributes) {
    String sql =
        attributes.stream()
            .map(row -> Quoting.identifier(requireNonNull(row.get(2))))
            .collect(
                joining(
                    ", ",
                    "SELECT ",
                    " FROM "
                        + Quoting.identifier(table.schema())
                        + "."
                        + Quoting.identifier(table.name())));
    List<Column> columns;
    try {
      columns = Prepared.of(work, sql).columns();
    } catch (GatewayException droppedOrDamaged) {
      work.check();
      return new Schema(List.of());
    }
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      FlightSqlColumnMetadata.Builder metadata =
          ArrowSchemas.describe(columns.get(i))
              .catalogName(catalog)
              .schemaName(table.schema())
              .tableName(table.name())
              .isAutoIncrement(attributes.get(i).get(5) != null);
      Optional.ofNullable(attributes.get(i).get(4)).ifPresent(metadata::remarks);
      boolean required = Boolean.parseBoolean(attributes.get(i).get(3));
      fields.add(ArrowSchemas.field(columns.get(i), !required, metadata));
    }
    return new Schema(fields);
  }

  /** Runs a query, and gives each value as text. */
  List<List<@Nullable String>> rows(String sql, @Nullable String... parameters) {
    Bindings values =
        new Bindings(
            Collections.nCopies(parameters.length, DataType.TEXT),
            List.of(Arrays.<@Nullable Object>asList((Object[]) parameters)));
    List<List<@Nullable String>> rows = new ArrayList<>();
    Prepared.of(work, sql)
        .bound(work, values)
        .run(
            work,
            batch -> {
              for (int row = 0; row < batch.getRowCount(); row++) {
                List<@Nullable String> texts = new ArrayList<>();
                for (FieldVector vector : batch.getFieldVectors()) {
                  texts.add(vector.isNull(row) ? null : vector.getObject(row).toString());
                }
                rows.add(texts);
              }
            });
    return rows;
  }
}
