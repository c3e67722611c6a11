package io.lakegate.pipeline.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.TypeKind;
import io.lakegate.guard.privacy.Exposure;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.guard.privacy.WriteGuard;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.sql.ViewShape;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The schemas and relations that one statement sees. Each list is read once, when it is first
 * needed, so that all of the statement's catalogs agree. Thread-safe.
 */
final class Inventory {
  /** The role that owns everything. Nobody can log in as it. */
  static final String OWNER = "pg_database_owner";

  static final long OWNER_OID = 6171;
  static final Schema PG_CATALOG = new Schema(11, Introspection.PG_CATALOG);

  private static final Schema INFORMATION_SCHEMA =
      new Schema(13_207, Introspection.INFORMATION_SCHEMA);
  private static final Logger LOG = LoggerFactory.getLogger(Inventory.class);

  private final GuardedLake lake;

  private final Oids oids;
  private final CatalogUser user;
  private final String catalog;
  private final Map<String, Inventory> others = new ConcurrentHashMap<>();
  private final Supplier<Map<String, Schema>> schemas = Suppliers.memoize(this::listSchemas);
  private final Map<Schema, Map<String, Relation>> relations = new ConcurrentHashMap<>();
  private final Map<TableName, Optional<ViewDescription>> views = new ConcurrentHashMap<>();

  record Schema(long oid, String name) {}

  Inventory(GuardedLake lake, Oids oids, CatalogUser user) {
    this(lake, oids, user, user.catalog());
  }

  private Inventory(GuardedLake lake, Oids oids, CatalogUser user, String catalog) {
    this.lake = lake;
    this.oids = oids;
    this.user = user;
    this.catalog = catalog;
  }

  /** The endpoint's catalog, and each other one unless all of it is hidden from the user. */
  List<String> catalogs() {
    return lake.unguarded().catalogs().stream()
        .filter(
            name -> name.equals(catalog) || !lake.hidesAnything() || !lake.schemas(name).isEmpty())
        .toList();
  }

  /** The inventory of one of those. */
  Inventory of(String name) {
    return name.equals(catalog)
        ? this
        : others.computeIfAbsent(name, key -> new Inventory(lake, oids, user, key));
  }

  CatalogUser user() {
    return user;
  }

  long userOid() {
    return oids.of("role " + user.name());
  }

  long oid(Declared.Key declaration) {
    return oids.of(declaration);
  }

  Optional<Declared.Key> declaration(long oid) {
    return oids.name(oid, Declared.Key.class);
  }

  long databaseOid(String name) {
    return oids.of("database " + name);
  }

  Collection<Schema> schemas() {
    return schemas.get().values();
  }

  Optional<Schema> schema(String name) {
    return name.equals(PG_CATALOG.name())
        ? Optional.of(PG_CATALOG)
        : Optional.ofNullable(schemas.get().get(name));
  }

  Stream<Relation> relations(CatalogFilter wanted) {
    return wanted
        .oids()
        .map(listed -> listed.stream().flatMap(oid -> relation((Long) oid).stream()))
        .orElseGet(
            () ->
                schemas().stream()
                    .filter(wanted::admits)
                    .flatMap(schema -> in(schema).values().stream()))
        .filter(wanted::admits);
  }

  Optional<Relation> relation(String schema, String name) {
    return schema(schema).map(found -> in(found).get(name));
  }

  Optional<Relation> relation(long oid) {
    if (Oids.isBuiltIn(oid)) {
      return Definition.ALL.stream()
          .filter(each -> each.oid() == oid)
          .findFirst()
          .flatMap(found -> relation(found.schema(), found.name()));
    }
    if (oids.name(oid, Object.class).isEmpty()) {
      // The client may have the number from before a restart.
      schemas().forEach(this::in);
    }
    return oids.name(oid, TableName.class)
        .filter(name -> name.catalog().equals(catalog))
        .flatMap(name -> relation(name.schema(), name.name()));
  }

  /** The relation that a name without a schema stands for. */
  Optional<Relation> visible(String name) {
    Stream<String> implied =
        user.searchPath().contains(PG_CATALOG.name())
            ? Stream.empty()
            : Stream.of(PG_CATALOG.name());
    return Stream.concat(implied, user.searchPath().stream())
        .flatMap(schema -> relation(schema, name).stream())
        .findFirst();
  }

  List<PartitionField> partitioning(Relation relation) {
    return metadata(relation).map(table -> table.spec().fields()).orElse(List.of());
  }

  /** It has all columns, hidden ones too. */
  Optional<TableMetadata> metadata(Relation relation) {
    return relation.isBuiltIn()
        ? Optional.empty()
        : lake.unguarded()
            .state(new TableName(catalog, relation.schema().name(), relation.name()))
            .map(TableState::metadata);
  }

  boolean mayWrite(StatementKind kind, Relation relation) {
    TableName table = new TableName(catalog, relation.schema().name(), relation.name());
    return !relation.isBuiltIn()
        && !relation.view()
        && user.mayWrite().test(kind, List.of(table))
        && new WriteGuard(lake).mayChange(table);
  }

  private Map<String, Schema> listSchemas() {
    Map<String, Schema> all = new LinkedHashMap<>();
    List.of(PG_CATALOG, INFORMATION_SCHEMA).forEach(schema -> all.put(schema.name(), schema));
    for (SchemaName name : lake.schemas(catalog)) {
      if (!name.name().equals(TableName.SYSTEM_SCHEMA)) {
        all.putIfAbsent(name.name(), new Schema(oids.of("schema " + name), name.name()));
      }
    }
    return all;
  }

  Map<String, Relation> in(Schema schema) {
    return relations.computeIfAbsent(
        schema,
        key -> {
          Map<String, Relation> byName = new LinkedHashMap<>();
          (Oids.isBuiltIn(key.oid()) ? catalogs(key) : Stream.concat(tables(key), views(key)))
              .forEach(each -> byName.put(each.name(), each));
          return byName;
        });
  }

  private static Stream<Relation> catalogs(Schema schema) {
    return Definition.ALL.stream()
        .filter(each -> each.schema().equals(schema.name()))
        .map(each -> relation(each, schema));
  }

  static Relation relation(Definition definition, Schema schema) {
    return new Relation(
        definition.oid(),
        schema,
        definition.name(),
        definition.view(),
        Suppliers.memoize(
            () ->
                new Relation.Details(
                    attributes(definition.columns(), column -> null), null, -1, 0)));
  }

  private Stream<Relation> tables(Schema schema) {
    try {
      return lake.tables(new SchemaName(catalog, schema.name())).stream()
          .map(
              name ->
                  new Relation(
                      oids.of(name),
                      schema,
                      name.name(),
                      false,
                      Suppliers.memoize(() -> details(name))));
    } catch (GatewayException e) {
      if (e.code() != ErrorCode.UNDEFINED_SCHEMA) {
        throw e;
      }
      return Stream.empty(); // dropped since it was listed
    }
  }

  private Stream<Relation> views(Schema schema) {
    return lake.views(new SchemaName(catalog, schema.name())).stream()
        .map(
            name ->
                new Relation(
                    oids.of(name),
                    schema,
                    name.name(),
                    true,
                    Suppliers.memoize(
                        () ->
                            view(name)
                                .map(Inventory::details)
                                .orElse(Relation.Details.UNREADABLE))));
  }

  /** The text of a view's query, for a client of a dialect, if the user may see it. */
  Optional<String> query(Relation relation, String dialect) {
    return view(relation).flatMap(view -> view.query(dialect));
  }

  /** The relations of this catalog that a view names. */
  Stream<Relation> namedBy(Relation view) {
    return view(view).stream()
        .flatMap(found -> found.reads().stream())
        .map(ViewShape.Read::table)
        .distinct()
        .filter(name -> name.catalog().equals(catalog))
        .flatMap(name -> relation(name.schema(), name.name()).stream());
  }

  private Optional<ViewDescription> view(Relation relation) {
    return relation.isBuiltIn() || !relation.view()
        ? Optional.empty()
        : view(new TableName(catalog, relation.schema().name(), relation.name()));
  }

  /** As PostgreSQL shows it, with a semicolon. */
  @Nullable String definition(Relation view) {
    return view(view)
        .flatMap(found -> found.definition(this::isVisible))
        .map(query -> query + ";")
        .orElse(null);
  }

  private boolean isVisible(TableName table) {
    return visible(table.name())
        .filter(found -> found.schema().name().equals(table.schema()))
        .isPresent();
  }

  private Optional<ViewDescription> view(TableName name) {
    return views.computeIfAbsent(
        name,
        key -> {
          try {
            return ViewDescription.of(lake, key, user.name());
          } catch (GatewayException e) {
            LOG.warn("{} is listed without columns: {}", key, e.getMessage());
            return Optional.empty();
          }
        });
  }

  private static Relation.Details details(ViewDescription view) {
    return new Relation.Details(
        attributes(new TableSchema(view.columns()), column -> view.comments().get(column.name())),
        view.comment(),
        -1,
        0);
  }

  /** One damaged table must not keep a tool from browsing the others. */
  private Relation.Details details(TableName name) {
    try {
      return lake.table(TableRef.of(name))
          .map(columns -> details(lake.unguarded().state(name).orElseThrow(), columns))
          .orElse(Relation.Details.UNREADABLE);
    } catch (GatewayException e) {
      LOG.warn("{} is listed without columns: {}", name, e.getMessage());
      return Relation.Details.UNREADABLE;
    }
  }

  private Relation.Details details(TableState table, TableSchema columns) {
    boolean counted = lake.exposure(table.name()) != Exposure.FILTERED;
    Snapshot snapshot = table.metadata().currentSnapshot();
    return new Relation.Details(
        attributes(
            columns,
            column -> {
              Types.NestedField field = table.metadata().schema().findField(column.id());
              return field == null ? null : field.doc();
            }),
        table.metadata().properties().get("comment"),
        counted ? total(snapshot, SnapshotSummary.TOTAL_RECORDS_PROP) : -1,
        counted ? total(snapshot, SnapshotSummary.TOTAL_FILE_SIZE_PROP) : -1,
        columns
            .declared()
            .onlyOn(
                id ->
                    columns
                        .column(id)
                        .filter(column -> !column.type().is(TypeKind.UNKNOWN))
                        .isPresent()));
  }

  private static long total(@Nullable Snapshot snapshot, String key) {
    return requireNonNullElse(SnapshotTotals.of(snapshot, key), -1L);
  }

  /** Tools select the columns that they are shown, so those that cannot be served are left out. */
  private static List<Relation.Attribute> attributes(
      TableSchema schema, Function<TableColumn, @Nullable String> comments) {
    List<Relation.Attribute> attributes = new ArrayList<>();
    for (TableColumn column : schema.columns()) {
      if (!column.type().is(TypeKind.UNKNOWN)) {
        attributes.add(
            new Relation.Attribute(
                attributes.size() + 1,
                column,
                schema.declared().column(column.id()).withComment(comments.apply(column))));
      }
    }
    return attributes;
  }
}
