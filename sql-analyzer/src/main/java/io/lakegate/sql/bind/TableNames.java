package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.MetadataTable;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** Resolves the names of tables and schemas against the endpoint's catalog and the search path. */
record TableNames(AnalysisContext context, Set<Convention> conventions) {
  /** A table, or a view with the columns that it declares. */
  record Found(
      TableRef ref,
      TableSchema schema,
      Set<Convention> conventions,
      @Nullable ViewDefinition view) {
    Found(TableRef ref, TableSchema schema, Set<Convention> conventions) {
      this(ref, schema, conventions, null);
    }

    boolean follows(Convention convention) {
      return conventions.contains(convention);
    }

    Optional<TableColumn> column(String name) {
      return schema
          .column(name)
          .or(
              () ->
                  schema.columns().stream()
                      .filter(
                          column ->
                              follows(Convention.CASELESS_COLUMNS)
                                  && column.name().equalsIgnoreCase(name))
                      .findFirst());
    }
  }

  /** Names as they are to a session that is in this schema. */
  TableNames in(SchemaName schema) {
    return new TableNames(
        new AnalysisContext(
            context.tables(),
            context.user(),
            schema.catalog(),
            schema.catalog(),
            List.of(schema.name()),
            context.timeZone(),
            context.clock(),
            context.settings(),
            context.version()),
        Set.of());
  }

  Found existing(List<String> name, TableVersion version) {
    if (conventions.contains(Convention.DATABASES)
        && name.size() == 2
        && find(name, version).isEmpty()
        && !Introspection.isCatalogSchema(name.get(0))
        // mysqldump passes over a table that is missing there, but not over the database.
        && !name.get(0).equals("performance_schema")
        && !context.tables().hasSchema(schema(name.subList(0, 1)))) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_SCHEMA, "Unknown database '" + name.get(0) + "'");
    }
    return find(name, version)
        .orElseThrow(
            () ->
                new GatewayException(
                    ErrorCode.UNDEFINED_TABLE,
                    "relation \"" + String.join(".", name) + "\" does not exist"));
  }

  /** A table wins over a metadata table, which is written {@code t.files} or {@code "t$files"}. */
  Optional<Found> find(List<String> name, TableVersion version) {
    String last = name.get(name.size() - 1);
    List<String> owner = new ArrayList<>(name.subList(0, name.size() - 1));
    int dollar = last.lastIndexOf('$');
    if (dollar > 0) {
      owner.add(last.substring(0, dollar));
    }
    return first(name, null, version)
        .or(
            () ->
                MetadataTable.named(last.substring(dollar + 1))
                    .filter(table -> !owner.isEmpty())
                    .flatMap(table -> first(owner, table, version)));
  }

  private Optional<Found> first(
      List<String> name, @Nullable MetadataTable metadata, TableVersion version) {
    List<SchemaName> candidates = new ArrayList<>(schemas(name.subList(0, name.size() - 1)));
    if (!conventions.contains(Convention.DATABASES)
        && name.size() == 1
        && !context.searchPath().contains(Introspection.PG_CATALOG)) {
      candidates.add(0, new SchemaName(context.catalog(), Introspection.PG_CATALOG));
    }
    if (meansTemporaryFirst(name)) {
      candidates.add(0, new SchemaName(context.catalog(), TableName.TEMP_SCHEMA));
    }
    for (SchemaName schema : candidates) {
      TableRef ref =
          new TableRef(
              new TableName(schema.catalog(), schema.name(), name.get(name.size() - 1)),
              metadata,
              version);
      Optional<TableSchema> found = context.tables().table(ref);
      if (found.isPresent()) {
        return Optional.of(new Found(ref, found.get(), conventions));
      }
      Optional<ViewDefinition> view =
          metadata == null ? context.tables().view(ref.name()) : Optional.empty();
      if (view.isPresent()) {
        return Optional.of(
            new Found(ref, new TableSchema(view.get().columns()), conventions, view.get()));
      }
    }
    return Optional.empty();
  }

  /** In MySQL a temporary table lies in a database, for which the current one stands. */
  private boolean meansTemporaryFirst(List<String> name) {
    return name.size() == 1
        ? !context.searchPath().contains(TableName.TEMP_SCHEMA)
        : conventions.contains(Convention.DATABASES)
            && context.searchPath().equals(name.subList(0, name.size() - 1));
  }

  /**
   * The schemas that a qualifier may stand for, likeliest first. Further parts are nested
   * namespaces.
   */
  private List<SchemaName> schemas(List<String> qualifier) {
    if (qualifier.isEmpty()
        && conventions.contains(Convention.DATABASES)
        && context.searchPath().isEmpty()) {
      throw new GatewayException(ErrorCode.UNDEFINED_DATABASE, "No database selected")
          .withHint("Choose one with USE, or put its name in front of the table's.");
    }
    if (qualifier.isEmpty()) {
      return context.searchPath().stream()
          .map(schema -> new SchemaName(context.catalog(), schema))
          .toList();
    }
    SchemaName local = new SchemaName(context.catalog(), String.join(".", qualifier));
    Optional<String> catalog = qualifier.size() > 1 ? catalog(qualifier.get(0)) : Optional.empty();
    return catalog
        .map(
            name ->
                List.of(
                    new SchemaName(name, String.join(".", qualifier.subList(1, qualifier.size()))),
                    local))
        .orElse(List.of(local));
  }

  Optional<String> catalog(String name) {
    return name.equals(context.database())
        ? Optional.of(context.catalog())
        : context.tables().catalogNamed(name);
  }

  SchemaName schema(List<String> name) {
    return schemas(name).get(0);
  }

  /** The full name of a table to be made. */
  TableName created(List<String> name) {
    List<String> qualifier = name.subList(0, name.size() - 1);
    SchemaName schema =
        schemas(qualifier).stream()
            .filter(context.tables()::hasSchema)
            .findFirst()
            .orElseThrow(
                () ->
                    new GatewayException(
                            ErrorCode.UNDEFINED_SCHEMA,
                            qualifier.isEmpty()
                                ? "no schema has been selected to create in"
                                : "schema \"" + String.join(".", qualifier) + "\" does not exist")
                        .withHint(
                            "Make one with CREATE SCHEMA, and name it or put it in search_path."));
    return new TableName(schema.catalog(), schema.name(), name.get(name.size() - 1));
  }

  /** A table that a statement changes. */
  Found target(SqlIdentifier name) {
    Found table = existing(name.names, TableVersion.CURRENT);
    if (table.view() != null) {
      throw Errors.unsupported(
              "\"" + table.ref().name().name() + "\" is a view, and cannot be changed as a table")
          .withHint("Change the tables that it reads, or use CREATE OR REPLACE VIEW.")
          .at(SyntaxNode.position(name));
    } else if (table.ref().metadata() != null
        || Introspection.isCatalogSchema(table.ref().name().schema())
        || table.ref().name().schema().equals(TableName.SYSTEM_SCHEMA)) {
      throw new GatewayException(
              ErrorCode.WRONG_OBJECT_TYPE, "\"" + String.join(".", name.names) + "\" is read-only")
          .at(SyntaxNode.position(name));
    }
    return table;
  }
}
