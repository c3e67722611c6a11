package io.lakegate.server.telemetry;

import static java.util.Objects.requireNonNullElse;

import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.Lakehouse;
import io.lakegate.server.config.EngineConfig;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.sql.foreign.Dialect;
import io.lakegate.sql.foreign.SqlReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds lake tables by the names that other engines use, in any case. It serves one batch. */
final class TableFinder {
  /** Athena and Spark give these names to whichever catalog is their default. */
  private static final List<String> DEFAULT_CATALOGS = List.of("awsdatacatalog", "spark_catalog");

  private static final int SHOWN_LENGTH = 200;

  private final Lakehouse lakehouse;
  private final LakeView view;
  private final Map<String, List<String>> ours = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, List<SchemaName>> schemas = new HashMap<>();
  private final Map<SchemaName, List<TableName>> tables = new HashMap<>();
  private final Map<SchemaName, List<TableName>> views = new HashMap<>();

  /** A name as an engine resolved it. What its session did not say is null. */
  record Name(@Nullable String catalog, @Nullable String schema, String table) {
    /** A path of more than three parts has a nested schema. */
    static Name of(List<String> path, @Nullable String catalog, @Nullable String schema) {
      int last = path.size() - 1;
      if (last >= 2) {
        String between = String.join(".", path.subList(1, last));
        return new Name(path.get(0), between.isEmpty() ? "public" : between, path.get(last));
      }
      return new Name(catalog, last == 1 ? path.get(0) : schema, path.get(last));
    }
  }

  /** The {@code renamed} catalogs, from their name to ours, go before those of the file. */
  TableFinder(Lakehouse lakehouse, GatewayConfig config, Map<String, String> renamed) {
    this.lakehouse = lakehouse;
    this.view = lakehouse.view();
    config.telemetry().catalogs().forEach((own, names) -> names.forEach(name -> alias(name, own)));
    for (EngineConfig engine : config.engines()) {
      if (engine.backend() instanceof EngineConfig.Remote remote) {
        remote.config().settings().catalogs().forEach((own, name) -> alias(name, own));
      }
    }
    lakehouse.catalogs().forEach(own -> ours.putIfAbsent(own, List.of(own)));
    DEFAULT_CATALOGS.forEach(name -> ours.putIfAbsent(name, List.copyOf(lakehouse.catalogs())));
    renamed.forEach((name, own) -> ours.put(name, List.of(own)));
  }

  private void alias(String name, String own) {
    ours.computeIfAbsent(name.replace("\"", ""), key -> new ArrayList<>()).add(own);
  }

  LakeView view() {
    return view;
  }

  boolean knowsCatalog(String name) {
    return ours.containsKey(name);
  }

  /** Empty unless exactly one table fits. */
  Optional<SqlReader.Table> find(Name name) {
    List<TableName> found = candidates(name);
    return found.size() == 1
        ? view.table(TableRef.of(found.get(0)))
            .map(schema -> new SqlReader.Table(found.get(0), schema))
        : Optional.empty();
  }

  /** Resolves the names of a session, or a view, that has these defaults. */
  SqlReader.Tables within(
      @Nullable String catalog, @Nullable String schema, Consumer<Name> missing) {
    return path -> {
      Name name = Name.of(path, catalog, schema);
      Optional<SqlReader.Source> found =
          Optional.<SqlReader.Source>empty().or(() -> find(name)).or(() -> findView(name, missing));
      if (found.isEmpty()) {
        missing.accept(name);
      }
      return found;
    };
  }

  private Optional<SqlReader.View> findView(Name name, Consumer<Name> missing) {
    List<TableName> found = candidates(name, key -> views.computeIfAbsent(key, view::storedViews));
    if (found.size() != 1 || !candidates(name).isEmpty()) {
      return Optional.empty();
    }
    TableName own = found.get(0);
    return view.view(own).flatMap(stored -> readable(own, stored, missing));
  }

  private Optional<SqlReader.View> readable(
      TableName name, ViewDefinition stored, Consumer<Name> missing) {
    stored.catalogs().forEach((known, own) -> ours.putIfAbsent(known, List.of(own)));
    String catalog = requireNonNullElse(stored.defaultCatalog(), name.catalog());
    String schema =
        stored.defaultNamespace().isEmpty()
            ? name.schema()
            : String.join(".", stored.defaultNamespace());
    return stored.sql().entrySet().stream()
        .findFirst()
        .map(
            text ->
                new SqlReader.View(
                    text.getValue(),
                    Dialect.nearest(text.getKey()),
                    stored.columns().stream().map(TableColumn::name).toList(),
                    within(catalog, schema, missing)));
  }

  /** Why {@link #find} found nothing, and what would help. */
  String explain(Name name) {
    String table = shown((name.schema() == null ? "" : name.schema() + ".") + name.table());
    List<TableName> found = candidates(name);
    if (found.size() > 1) {
      return "%s may be %s or %s; give the default schema or catalog"
          .formatted(table, found.get(0), found.get(1));
    } else if (name.catalog() == null || knowsCatalog(name.catalog())) {
      return "the lake has no table " + table;
    }
    return "the catalog %s is unknown; if it is one of the lake's, name it in --map-catalog or telemetry.catalogs"
        .formatted(shown(name.catalog()));
  }

  private static String shown(String name) {
    return name.length() > SHOWN_LENGTH ? name.substring(0, SHOWN_LENGTH) + "…" : name;
  }

  /** Only listed names are used: a catalog may also answer to spellings that no mask matches. */
  private List<TableName> candidates(Name name) {
    return candidates(name, schema -> tables.computeIfAbsent(schema, key -> lakehouse.tables(key)));
  }

  private List<TableName> candidates(Name name, Function<SchemaName, List<TableName>> listed) {
    List<String> catalogs =
        name.catalog() == null
            ? List.copyOf(lakehouse.catalogs())
            : ours.getOrDefault(name.catalog(), List.of());
    List<TableName> found =
        catalogs.stream()
            .distinct()
            .flatMap(catalog -> schemas.computeIfAbsent(catalog, lakehouse::schemas).stream())
            .filter(
                schema -> name.schema() == null || schema.name().equalsIgnoreCase(name.schema()))
            .flatMap(schema -> listed.apply(schema).stream())
            .filter(table -> table.name().equalsIgnoreCase(name.table()))
            .toList();
    List<TableName> exact =
        found.stream().filter(table -> table.name().equals(name.table())).toList();
    return exact.isEmpty() ? found : exact;
  }
}
