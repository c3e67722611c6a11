package io.lakegate.server.admin;

import io.lakegate.agent.config.TableNames;
import io.lakegate.agent.health.FileCounts;
import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.Observations;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.health.Tier;
import io.lakegate.api.table.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's grade and its figures.
 *
 * @param name as the API's paths take it
 * @param insights worst first
 * @param scannedShare the part of the table that recent filtered reads opened
 */
public record TableSummary(
    String name,
    String catalog,
    String schema,
    String table,
    Tier tier,
    List<Insight> insights,
    long dataFiles,
    long smallFiles,
    long deleteFiles,
    long bytes,
    long rows,
    int partitions,
    int manifests,
    int snapshots,
    int reads,
    @Nullable Double scannedShare,
    @Nullable Long orphanBytes) {

  /** Why a table cannot be read may be a file's path, which names a partition's values. */
  static TableSummary of(TableHealth health, boolean withValues) {
    TableName name = health.table();
    Observations observed = health.observed();
    FileCounts files = observed.shape().files();
    return new TableSummary(
        TableNames.spell(name),
        name.catalog(),
        name.schema(),
        name.name(),
        health.tier(),
        withValues
            ? health.insights()
            : health.insights().stream().map(TableSummary::plain).toList(),
        files.dataFiles(),
        files.smallFiles(),
        files.deleteFiles(),
        files.bytes(),
        files.rows(),
        observed.shape().partitions(),
        observed.shape().manifests(),
        observed.snapshots(),
        observed.reads().reads(),
        observed.reads().scannedShare(),
        observed.orphanBytes());
  }

  static boolean isReadable(TableHealth health) {
    return health.insights().stream().noneMatch(each -> each.kind() == Insight.Kind.UNREADABLE);
  }

  private static Insight plain(Insight insight) {
    return insight.kind() == Insight.Kind.UNREADABLE
        ? new Insight(
            insight.kind(), insight.severity(), "Its metadata cannot be read.", insight.remedy())
        : insight;
  }
}
