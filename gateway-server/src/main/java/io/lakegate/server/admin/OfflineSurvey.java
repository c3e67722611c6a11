package io.lakegate.server.admin;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.health.Observations;
import io.lakegate.agent.health.ReadHabits;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.health.TableShape;
import io.lakegate.agent.health.WriteHabits;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogType;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.server.LogSecrets;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.config.LakeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Grades a lake with no gateway. It writes only to a temporary folder, and leaves the state
 * database closed, so it knows nothing of reads and takes its policies from the file.
 */
public final class OfflineSurvey {
  private OfflineSurvey() {}

  /** Grades the one table that is named, or else all that the search finds. */
  public static List<TableSummary> run(
      GatewayConfig config, TableSearch search, Optional<String> table) throws IOException {
    LakeConfig configured = config.lake().under(config.dataDir());
    LogSecrets.add(configured.secrets());
    Path scratch = Files.createTempDirectory("lakegate-tables");
    List<CatalogConfig> catalogs =
        configured.catalogs().stream().map(catalog -> harmless(catalog, scratch)).toList();
    FileCacheConfig cache =
        new FileCacheConfig(scratch.resolve("cache"), configured.fileCache().bytes());
    try (Lakehouse lake = Lakehouse.open(catalogs, cache, Clock.systemUTC())) {
      List<TableName> names =
          table.isPresent()
              ? List.of(new TableLookup(lake).existing(table.get()).name())
              : lake.tables();
      return search.apply(
          names.stream()
              .flatMap(name -> grade(lake, name, config.maintenance().policyFor(name)).stream())
              .toList(),
          /* withValues= */ true);
    } finally {
      try (Stream<Path> files = Files.walk(scratch)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  /** Opening a catalog would otherwise create whatever it lacks. */
  private static CatalogConfig harmless(CatalogConfig catalog, Path scratch) {
    if (catalog instanceof CatalogConfig.Embedded own) {
      Path database = Files.exists(own.database()) ? own.database() : scratch.resolve("empty.db");
      return new CatalogConfig.Embedded(
          own.name(), database, scratch.resolve("warehouse"), own.refresh());
    }
    CatalogConfig.External external = (CatalogConfig.External) catalog;
    Map<String, String> properties = new HashMap<>(external.properties());
    if (external.type() == CatalogType.JDBC) {
      properties.put("jdbc.init-catalog-tables", "false");
      properties.remove("jdbc.schema-version");
    }
    return new CatalogConfig.External(
        external.name(), external.type(), external.catalogName(), properties, external.refresh());
  }

  private static Optional<TableHealth> grade(Lakehouse lake, TableName name, Policy policy) {
    try {
      return lake.state(name).map(table -> TableHealth.of(name, observe(table, policy), policy));
    } catch (RuntimeException e) {
      return Optional.of(TableHealth.unreadable(name, StorageErrors.translate(e).getMessage()));
    }
  }

  private static Observations observe(TableState table, Policy policy) {
    return new Observations(
        TableShape.of(table.table(), policy),
        table.metadata().snapshots().size(),
        WriteHabits.of(table.table()),
        ReadHabits.NONE,
        null,
        null);
  }
}
