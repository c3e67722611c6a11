package io.lakegate.pipeline.session;

import static io.lakegate.api.table.Quoting.identifier;
import static io.lakegate.api.table.Quoting.literal;

import io.lakegate.api.error.TrinoError;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.TrinoSession.Change;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.pipeline.catalog.CatalogView;
import io.lakegate.pipeline.catalog.TrinoSchemas;
import io.lakegate.pipeline.catalog.TrinoSource;
import io.lakegate.pipeline.statement.LiteralRows;
import io.lakegate.sql.TrinoCommand;
import io.lakegate.sql.TrinoCommand.Listing;
import io.lakegate.sql.TrinoCommand.Subject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Trino's {@code SHOW} and {@code USE}. A listing is a query on the system catalogs, so the two
 * cannot disagree, or hide different things.
 *
 * @param catalog the session's, as is the schema
 */
record TrinoListing(
    CatalogView catalogs, String catalog, @Nullable String schema, BufferAllocator allocator) {

  static List<Column> columns(Subject subject) {
    String names =
        switch (subject) {
          case CATALOGS -> "Catalog";
          case SCHEMAS -> "Schema";
          case TABLES -> "Table";
          case COLUMNS -> "Column,Type,Extra,Comment";
          case FUNCTIONS ->
              "Function,Return Type,Argument Types,Function Type,Deterministic,Description";
          case SESSION -> "Name,Value,Default,Type,Description";
          case CREATE_SCHEMA -> "Create Schema";
          case CREATE_TABLE -> "Create Table";
          case CREATE_VIEW -> "Create View";
        };
    return Arrays.stream(names.split(","))
        .map(
            name ->
                new Column(name, name.equals("Deterministic") ? DataType.BOOLEAN : DataType.TEXT))
        .toList();
  }

  Outcome run(Listing listing, Function<String, Outcome> query) {
    List<String> name = listing.name();
    return switch (listing.subject()) {
      case CATALOGS -> query.apply(select(listing, "table_cat", "jdbc.catalogs", "true", "1"));
      case SCHEMAS -> {
        String where =
            "table_catalog = " + literal(catalog(name.isEmpty() ? catalog : name.get(0)));
        yield query.apply(select(listing, "table_schem", "jdbc.schemas", where, "1"));
      }
      case TABLES ->
          query.apply(select(listing, "table_name", "jdbc.tables", in(schema(name)), "1"));
      case COLUMNS -> {
        TableName table = table(name);
        yield query.apply(
            select(
                listing,
                "column_name;type_name;CAST('' AS varchar);coalesce(remarks, '')",
                "jdbc.columns",
                in(table.schemaName()) + " AND table_name = " + literal(table.name()),
                "ordinal_position"));
      }
      case FUNCTIONS ->
          query.apply(
              select(
                  listing,
                  "name;return_type;argument_types;kind;deterministic;description",
                  "metadata.functions",
                  // A schema has no functions of its own.
                  name.isEmpty() ? "true" : "false",
                  "1, 2, 3"));
      case SESSION ->
          query.apply(
              select(
                  listing, "name;value;initial;type;description", "metadata.session", "true", "1"));
      case CREATE_SCHEMA -> text(listing, TrinoSource.ofSchema(schema(name)));
      case CREATE_TABLE, CREATE_VIEW ->
          text(
              listing,
              TrinoSource.of(catalogs, table(name), listing.subject() == Subject.CREATE_VIEW));
    };
  }

  /** The items are separated by semicolons, and {@code LIKE} tests the first. */
  private static String select(
      Listing listing, String items, String table, String where, String order) {
    List<Column> columns = columns(listing.subject());
    String[] values = items.split(";", -1);
    List<String> named = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      named.add(values[i] + " AS " + identifier(columns.get(i).name()));
    }
    return "SELECT %s FROM system.%s WHERE %s%s%s ORDER BY %s"
        .formatted(
            String.join(", ", named),
            table,
            where,
            listing.like() == null ? "" : " AND " + values[0] + " LIKE " + literal(listing.like()),
            listing.escape() == null ? "" : " ESCAPE " + literal(listing.escape()),
            order);
  }

  private static String in(SchemaName name) {
    return "table_cat = " + literal(name.catalog()) + " AND table_schem = " + literal(name.name());
  }

  private Outcome text(Listing listing, String text) {
    Column column =
        new Column(
            columns(listing.subject()).get(0).name(),
            TrinoTypes.varchar(text.codePoints().count()));
    return new Outcome.Rows(
        "SHOW", new LiteralRows(allocator, List.of(column), List.of(List.of(text))));
  }

  List<Change> use(TrinoCommand.UseSchema use) {
    SchemaName name =
        new SchemaName(catalog(use.catalog() == null ? catalog : use.catalog()), use.schema());
    if (!TrinoSchemas.hasSchema(catalogs, name)) {
      throw TrinoError.NOT_FOUND.error("Schema does not exist: " + name);
    }
    // A client sends no schema without a catalog, so it is told that one too.
    return List.of(
        new Change(Change.Kind.SET_CATALOG, name.catalog(), ""),
        new Change(Change.Kind.SET_SCHEMA, name.name(), ""));
  }

  private String catalog(String name) {
    if (!TrinoSchemas.hasCatalog(catalogs, name)) {
      throw TrinoError.CATALOG_NOT_FOUND.error("Catalog '" + name + "' not found");
    }
    return name;
  }

  private SchemaName schema(List<String> parts) {
    String last = parts.isEmpty() ? schema : parts.get(parts.size() - 1);
    if (last == null) {
      throw TrinoError.MISSING_SCHEMA_NAME.error(
          "Schema must be specified when session schema is not set");
    }
    SchemaName name = new SchemaName(catalog(parts.size() > 1 ? parts.get(0) : catalog), last);
    if (!TrinoSchemas.hasSchema(catalogs, name)) {
      throw TrinoError.SCHEMA_NOT_FOUND.error("Schema '" + last + "' does not exist");
    }
    return name;
  }

  private TableName table(List<String> parts) {
    SchemaName owner = schema(parts.subList(0, parts.size() - 1));
    TableName name = new TableName(owner.catalog(), owner.name(), parts.get(parts.size() - 1));
    if (!TrinoSchemas.hasTable(catalogs, name)) {
      throw TrinoError.TABLE_NOT_FOUND.error("Table '" + name + "' does not exist");
    }
    return name;
  }
}
