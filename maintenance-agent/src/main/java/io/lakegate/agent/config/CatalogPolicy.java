package io.lakegate.agent.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a table's catalog says about its maintenance. It ranks above the policy {@code *}, and below
 * those that name the catalog.
 *
 * @param settings each with its origin
 * @param orphanFolders the only ones to sweep; empty for the table's whole location
 * @param manifestSpec the only partition spec whose manifests are merged; null for all
 * @param doubts the switches of the steps that must wait, each with the reason
 * @param leftOut what the catalog asks for in vain, in a sentence each
 */
public record CatalogPolicy(
    Map<String, Policy> settings,
    List<String> orphanFolders,
    @Nullable Integer manifestSpec,
    Map<Setting<Boolean>, String> doubts,
    List<String> leftOut) {
  public static final CatalogPolicy NONE = of(Map.of());

  /** AWS compacts, expires and sweeps by itself, and would merge our layouts away. */
  public static final CatalogPolicy S3_TABLES =
      of(
          Map.of(
              "s3tables",
              Policy.EMPTY
                  .with(Setting.MODE, MaintenanceMode.MANUAL.label())
                  .with(Setting.EXPIRE_SNAPSHOTS, false)
                  .with(Setting.REMOVE_ORPHANS, false)));

  private static CatalogPolicy of(Map<String, Policy> settings) {
    return new CatalogPolicy(settings, List.of(), null, Map.of(), List.of());
  }

  /** After a failure to ask: the owner may have changed anything since. */
  public CatalogPolicy outOfReach(String cause) {
    Map<Setting<Boolean>, String> all = new HashMap<>();
    Setting.steps()
        .forEach(step -> all.put(step, "the catalog's policies cannot be fetched: " + cause));
    return new CatalogPolicy(settings, orphanFolders, manifestSpec, all, leftOut);
  }
}
