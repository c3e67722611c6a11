package io.lakegate.lake;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LakeCatalog;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.ValidationException;

/** Which schemas and tables one catalog has. */
final class CatalogNames {
  private final LakeCatalog source;
  private final Cache<SchemaName, Boolean> knownSchemas;

  CatalogNames(LakeCatalog source, Duration refresh, InstantSource clock) {
    this.source = source;
    this.knownSchemas =
        Caffeine.newBuilder()
            .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
            .expireAfterWrite(refresh)
            .build();
  }

  void forget(SchemaName name) {
    knownSchemas.invalidate(name);
  }

  /** As {@link #hasSchema}, but a yes is trusted for as long as a table's state is. */
  boolean hasSchemaCached(SchemaName name) {
    if (knownSchemas.getIfPresent(name) != null) {
      return true;
    }
    boolean exists = source.cancellable(() -> hasSchema(name));
    if (exists) {
      knownSchemas.put(name, true);
    }
    return exists;
  }

  boolean hasSchema(SchemaName name) {
    try {
      return source.read(
          () -> source.namespaces().namespaceExists(LakeCatalog.namespace(name.name())));
    } catch (ValidationException notANameHere) {
      return false;
    }
  }

  /** Asks the list, so that a table with damaged metadata still counts. */
  boolean hasTable(TableName name) {
    return tablesIfAny(name.schemaName()).contains(name);
  }

  List<SchemaName> schemas(String catalog) {
    Set<Namespace> found = new HashSet<>();
    collect(Namespace.empty(), found);
    return found.stream()
        .map(namespace -> new SchemaName(catalog, namespace.toString()))
        .sorted(Comparator.comparing(SchemaName::name))
        .toList();
  }

  private void collect(Namespace parent, Set<Namespace> found) {
    for (Namespace child : below(parent)) {
      if (found.add(child)) {
        collect(child, found);
      }
    }
  }

  /** DynamoDB's catalog also lists the parent, and whatever starts with its name. */
  List<Namespace> below(Namespace parent) {
    try {
      return source.read(() -> source.namespaces().listNamespaces(parent)).stream()
          .filter(
              child ->
                  child.length() > parent.length()
                      && Arrays.equals(
                          parent.levels(), Arrays.copyOf(child.levels(), parent.length())))
          .toList();
    } catch (NoSuchNamespaceException | ForbiddenException | BadRequestException e) {
      // It was dropped meanwhile, is closed to us, or lies in a catalog that has no nesting.
      if (parent.isEmpty()) {
        throw e;
      }
      return List.of();
    }
  }

  List<TableName> tables(SchemaName schema) {
    checkExists(schema);
    return tablesIfAny(schema);
  }

  /** None in a catalog that has no views, or that lets us see only its tables. */
  List<TableName> views(SchemaName schema) {
    try {
      return source
          .read(
              () ->
                  source
                      .views()
                      .map(views -> views.listViews(LakeCatalog.namespace(schema.name())))
                      .orElse(List.of()))
          .stream()
          .map(view -> new TableName(schema.catalog(), schema.name(), view.name()))
          .toList();
    } catch (NoSuchNamespaceException | UnsupportedOperationException | ForbiddenException e) {
      return List.of();
    }
  }

  List<TableName> allTables(String catalog) {
    return schemas(catalog).stream().flatMap(schema -> visibleTables(schema).stream()).toList();
  }

  private List<TableName> visibleTables(SchemaName schema) {
    try {
      return tablesIfAny(schema);
    } catch (ForbiddenException closedToUs) {
      return List.of();
    }
  }

  private List<TableName> tablesIfAny(SchemaName schema) {
    try {
      return source
          .read(() -> source.tables().listTables(LakeCatalog.namespace(schema.name())))
          .stream()
          .map(table -> new TableName(schema.catalog(), schema.name(), table.name()))
          .sorted(Comparator.comparing(TableName::name))
          .toList();
    } catch (NoSuchNamespaceException e) {
      return List.of();
    }
  }

  void checkExists(SchemaName name) {
    if (!hasSchema(name)) {
      throw noSuchSchema(name);
    }
  }

  static GatewayException noSuchSchema(SchemaName name) {
    return new GatewayException(
        ErrorCode.UNDEFINED_SCHEMA, "schema \"" + name.name() + "\" does not exist");
  }
}
