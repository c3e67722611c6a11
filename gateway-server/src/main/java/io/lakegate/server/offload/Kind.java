package io.lakegate.server.offload;

import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.pipeline.endpoint.PassThrough;
import io.lakegate.server.Release;
import io.lakegate.server.state.StoredOffloads.Need;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Latitude;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;

/**
 * A query that the gateway could answer, as one proof covers it.
 *
 * @param variant a digest of all else that the proof rests on: this release, the cluster, the
 *     session's settings, the tables' schemas, the columns that are read, and the views
 * @param tables by the cluster's names
 * @param views their columns, by the cluster's names
 */
record Kind(
    String fingerprint,
    String variant,
    Map<TableName, Read> tables,
    Map<TableName, Set<String>> views,
    String viewDigest,
    Latitude latitude) {

  /** The settings are all that an answer may depend on in the session. */
  record Sender(String user, String sql, List<String> settings) {}

  /** The snapshot is 0 for a table that has none. */
  record Read(TableName ours, Set<String> columns, long snapshot) {}

  /**
   * @throws GatewayException for anything but a query of the current rows of the cluster's tables
   */
  static Kind of(Analysis analysis, GuardedLake lake, PassThrough cluster, Sender sender) {
    List<TableScan> scans = analysis.facts().scans();
    if (!(analysis.statement() instanceof Statement.Query query)
        || analysis.explanation() != null
        || scans.isEmpty()) {
      throw declined("it is no query of tables");
    }
    List<Object> basis =
        new ArrayList<>(List.of(Release.VERSION, cluster.settings().url(), sender.settings()));
    Map<TableName, Read> tables = new HashMap<>();
    for (TableScan scan : scans) {
      TableName name = scan.table().name();
      TableState table =
          Optional.of(scan.table())
              .filter(ref -> ref.equals(TableRef.of(name)) && isOfLake(name))
              .flatMap(ref -> lake.unguarded().state(name))
              .orElseThrow(() -> declined("it reads metadata or an earlier version"));
      TableName theirs = theirName(cluster, name);
      Set<String> columns = names(scan.projected());
      basis.add(
          List.of(theirs, table.id(), table.metadata().currentSchemaId(), columns.toString()));
      Optional.ofNullable(tables.get(theirs)).ifPresent(other -> columns.addAll(other.columns()));
      Snapshot current = table.metadata().currentSnapshot();
      tables.put(theirs, new Read(name, columns, current == null ? 0 : current.snapshotId()));
    }
    Map<String, List<?>> definitions = new TreeMap<>();
    Map<TableName, Set<String>> views = new HashMap<>();
    for (TableName name : lake.viewsNamed()) {
      ViewDefinition view = lake.unguarded().view(name).orElseThrow();
      views.put(theirName(cluster, name), names(view.columns()));
      definitions.put(
          name.toString(),
          List.of(
              view.columns(),
              new TreeMap<>(view.sql()),
              String.valueOf(view.defaultCatalog()),
              view.defaultNamespace(),
              new TreeMap<>(view.properties())));
    }
    if (!views.isEmpty() && hasAmbiguousCatalog(cluster, lake)) {
      throw declined("it reads a view, and a catalog's name means another one on the cluster");
    }
    String viewDigest = digest(definitions);
    basis.add(viewDigest);
    // A view can filter rows by who reads it, and only the cluster knows a user's groups there.
    String text = (sender.sql() + definitions).toLowerCase(Locale.ROOT);
    if (text.contains("current_groups")) {
      throw declined("it depends on the user's groups in Trino");
    } else if (text.contains("current_user")) {
      basis.add(sender.user());
    }
    return new Kind(
        analysis.facts().fingerprint(),
        digest(basis),
        tables,
        views,
        viewDigest,
        query.query().latitude());
  }

  static GatewayException declined(String reason) {
    return new GatewayException(ErrorCode.FEATURE_NOT_SUPPORTED, reason);
  }

  /** Without the cluster's own list: every view whole, and every column of a table that is read. */
  List<Need> needs() {
    return Stream.concat(
            tables.entrySet().stream()
                .map(table -> new Need(table.getKey(), false, table.getValue().columns())),
            views.entrySet().stream().map(view -> new Need(view.getKey(), true, view.getValue())))
        .toList();
  }

  /** Whether the cluster has judged all that we read, and read nothing else. */
  boolean isCoveredBy(ClusterRecord record) {
    return record.relations().equals(Sets.union(tables.keySet(), views.keySet()))
        && tables.entrySet().stream()
            .allMatch(
                table -> record.columns(table.getKey()).containsAll(table.getValue().columns()));
  }

  private static Set<String> names(List<TableColumn> columns) {
    return columns.stream()
        .map(column -> column.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static boolean isOfLake(TableName name) {
    return !name.schema().equals(TableName.SYSTEM_SCHEMA)
        && !Introspection.isCatalogSchema(name.schema());
  }

  private static boolean hasAmbiguousCatalog(PassThrough cluster, GuardedLake lake) {
    return cluster.settings().catalogs().entrySet().stream()
        .anyMatch(
            each -> !each.getKey().equals(each.getValue()) && lake.hasCatalog(each.getValue()));
  }

  private static TableName theirName(PassThrough cluster, TableName name) {
    return cluster.theirName(name).orElseThrow(() -> declined("the cluster lacks its catalog"));
  }

  private static String digest(Object parts) {
    return Hashing.sha256().hashUnencodedChars(parts.toString()).toString();
  }
}
