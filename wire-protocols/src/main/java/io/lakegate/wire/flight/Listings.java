package io.lakegate.wire.flight;

import com.google.protobuf.Any;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.wire.flight.KeyListings.End;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.flight.sql.FlightSqlProducer.Schemas;
import org.apache.arrow.flight.sql.FlightSqlUtils;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetCatalogs;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetCrossReference;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetDbSchemas;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetExportedKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetImportedKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetPrimaryKeys;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetSqlInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetTableTypes;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetTables;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandGetXdbcTypeInfo;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Answers Flight SQL's metadata commands. */
final class Listings {
  private static final int BATCH_ROWS = 256;

  private final BufferAllocator allocator;
  private final ServerInfo server;

  /** The answer to one command, which is worked out only when it is sent. */
  final class Listing {
    private final Schema schema;
    private final Function<CatalogReader, List<List<@Nullable Object>>> rows;

    private Listing(Schema schema, Function<CatalogReader, List<List<@Nullable Object>>> rows) {
      this.schema = schema;
      this.rows = rows;
    }

    Schema schema() {
      return schema;
    }

    void send(SessionCall work, Consumer<VectorSchemaRoot> receiver) {
      List<List<@Nullable Object>> all = rows.apply(new CatalogReader(work));
      for (int from = 0; from < all.size(); from += BATCH_ROWS) {
        try (VectorSchemaRoot batch = VectorSchemaRoot.create(schema, allocator)) {
          Cells.fill(batch, all.subList(from, Math.min(all.size(), from + BATCH_ROWS)));
          receiver.accept(batch);
        }
      }
    }
  }

  Listings(BufferAllocator allocator, ServerInfo server) {
    this.allocator = allocator;
    this.server = server;
  }

  static GatewayException unsupported(Any command) {
    String url = command.getTypeUrl();
    return new GatewayException(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        url.substring(url.lastIndexOf('.') + 1) + " is not supported in this call");
  }

  Listing of(Any command) {
    if (command.is(CommandGetCatalogs.class)) {
      return new Listing(Schemas.GET_CATALOGS_SCHEMA, lake -> List.of(row(lake.catalog())));
    }
    if (command.is(CommandGetDbSchemas.class)) {
      CommandGetDbSchemas filter = FlightSqlUtils.unpackOrThrow(command, CommandGetDbSchemas.class);
      return new Listing(Schemas.GET_SCHEMAS_SCHEMA, lake -> schemas(lake, filter));
    }
    if (command.is(CommandGetTables.class)) {
      CommandGetTables filter = FlightSqlUtils.unpackOrThrow(command, CommandGetTables.class);
      return new Listing(
          filter.getIncludeSchema()
              ? Schemas.GET_TABLES_SCHEMA
              : Schemas.GET_TABLES_SCHEMA_NO_SCHEMA,
          lake -> tables(lake, filter));
    }
    if (command.is(CommandGetTableTypes.class)) {
      return new Listing(
          Schemas.GET_TABLE_TYPES_SCHEMA,
          lake -> List.of(row(CatalogReader.TABLE), row(CatalogReader.VIEW)));
    }
    if (command.is(CommandGetSqlInfo.class)) {
      CommandGetSqlInfo filter = FlightSqlUtils.unpackOrThrow(command, CommandGetSqlInfo.class);
      return new Listing(
          Schemas.GET_SQL_INFO_SCHEMA, lake -> server.rows(filter.getInfoList(), lake));
    }
    if (command.is(CommandGetXdbcTypeInfo.class)) {
      CommandGetXdbcTypeInfo filter =
          FlightSqlUtils.unpackOrThrow(command, CommandGetXdbcTypeInfo.class);
      return new Listing(
          Schemas.GET_TYPE_INFO_SCHEMA,
          lake -> TypeInfo.rows(type -> !filter.hasDataType() || type == filter.getDataType()));
    }
    if (command.is(CommandGetPrimaryKeys.class)) {
      CommandGetPrimaryKeys of = FlightSqlUtils.unpackOrThrow(command, CommandGetPrimaryKeys.class);
      return new Listing(
          Schemas.GET_PRIMARY_KEYS_SCHEMA,
          lake ->
              new KeyListings(lake)
                  .primary(
                      of.hasCatalog() ? of.getCatalog() : null,
                      of.hasDbSchema() ? of.getDbSchema() : null,
                      of.getTable()));
    }
    if (command.is(CommandGetImportedKeys.class)) {
      CommandGetImportedKeys of =
          FlightSqlUtils.unpackOrThrow(command, CommandGetImportedKeys.class);
      return foreignKeys(
          End.ANY,
          new End(
              of.hasCatalog() ? of.getCatalog() : null,
              of.hasDbSchema() ? of.getDbSchema() : null,
              of.getTable()));
    }
    if (command.is(CommandGetExportedKeys.class)) {
      CommandGetExportedKeys of =
          FlightSqlUtils.unpackOrThrow(command, CommandGetExportedKeys.class);
      return foreignKeys(
          new End(
              of.hasCatalog() ? of.getCatalog() : null,
              of.hasDbSchema() ? of.getDbSchema() : null,
              of.getTable()),
          End.ANY);
    }
    if (command.is(CommandGetCrossReference.class)) {
      CommandGetCrossReference of =
          FlightSqlUtils.unpackOrThrow(command, CommandGetCrossReference.class);
      return foreignKeys(
          new End(
              of.hasPkCatalog() ? of.getPkCatalog() : null,
              of.hasPkDbSchema() ? of.getPkDbSchema() : null,
              of.getPkTable()),
          new End(
              of.hasFkCatalog() ? of.getFkCatalog() : null,
              of.hasFkDbSchema() ? of.getFkDbSchema() : null,
              of.getFkTable()));
    }
    throw unsupported(command);
  }

  private Listing foreignKeys(End parent, End child) {
    return new Listing(
        Schemas.GET_CROSS_REFERENCE_SCHEMA, lake -> new KeyListings(lake).foreign(parent, child));
  }

  private static List<List<@Nullable Object>> schemas(
      CatalogReader lake, CommandGetDbSchemas filter) {
    String catalog = lake.catalog();
    if (filter.hasCatalog() && !filter.getCatalog().equals(catalog)) {
      return List.of();
    }
    return lake
        .schemas(filter.hasDbSchemaFilterPattern() ? filter.getDbSchemaFilterPattern() : "%")
        .stream()
        .map(schema -> row(catalog, schema))
        .toList();
  }

  private static List<List<@Nullable Object>> tables(CatalogReader lake, CommandGetTables filter) {
    String catalog = lake.catalog();
    List<String> types = filter.getTableTypesList();
    if (filter.hasCatalog() && !filter.getCatalog().equals(catalog)) {
      return List.of();
    }
    String schemas = filter.hasDbSchemaFilterPattern() ? filter.getDbSchemaFilterPattern() : "%";
    String names = filter.hasTableNameFilterPattern() ? filter.getTableNameFilterPattern() : "%";
    Map<CatalogReader.Table, Schema> columns =
        filter.getIncludeSchema() ? lake.columns(catalog, schemas, names) : Map.of();
    Schema none = new Schema(List.of());
    return lake.tables(schemas, names).entrySet().stream()
        .filter(table -> types.isEmpty() || types.contains(table.getValue()))
        .map(
            table ->
                row(
                    catalog,
                    table.getKey().schema(),
                    table.getKey().name(),
                    table.getValue(),
                    filter.getIncludeSchema()
                        ? columns.getOrDefault(table.getKey(), none).serializeAsMessage()
                        : null))
        .toList();
  }

  static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }
}
