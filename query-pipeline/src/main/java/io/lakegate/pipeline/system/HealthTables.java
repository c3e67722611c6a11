package io.lakegate.pipeline.system;

import static io.lakegate.api.type.DataType.BIGINT;
import static io.lakegate.api.type.DataType.DOUBLE;
import static io.lakegate.api.type.DataType.TEXT;
import static java.util.stream.Collectors.joining;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.config.EffectiveSetting;
import io.lakegate.agent.health.FileCounts;
import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.PartitionHealth;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.work.PlannedStep;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.DataType;
import io.lakegate.pipeline.system.SystemTable.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The agent's view of the lake: grades, insights and policies. */
final class HealthTables {
  /** One item of one table. */
  private record Item<T>(TableName table, T value) {}

  private HealthTables() {}

  static Map<String, SystemTable<?>> of(MaintenanceAgent agent) {
    return Map.of(
        "table_health",
        new SystemTable<>(
            viewer -> agent.health().stream().map(health -> new Item<>(health.table(), health)),
            tableFields()),
        "insights",
        new SystemTable<>(viewer -> items(agent, TableHealth::insights), insightFields()),
        // A partition's name holds values from the table.
        "partition_health",
        new SystemTable<>(
            viewer ->
                viewer.admin()
                    ? items(agent, health -> health.observed().shape().worstPartitions())
                    : Stream.empty(),
            partitionFields()),
        "maintenance_plan",
        new SystemTable<>(
            viewer ->
                agent.plan(table -> true).stream().map(step -> new Item<>(step.table(), step)),
            planFields()),
        "table_policies",
        new SystemTable<>(
            viewer ->
                agent
                    .policies()
                    .flatMap(
                        table ->
                            table.getValue().stream()
                                .map(setting -> new Item<>(table.getKey(), setting))),
            policyFields()));
  }

  private static <T> Stream<Item<T>> items(
      MaintenanceAgent agent, Function<TableHealth, List<T>> part) {
    return agent.health().stream()
        .flatMap(
            health -> part.apply(health).stream().map(value -> new Item<>(health.table(), value)));
  }

  private static List<Field<Item<TableHealth>>> tableFields() {
    return new Fields<TableHealth>()
        .add("tier", TEXT, health -> health.tier().label())
        .add(
            "insights",
            TEXT,
            health ->
                health.insights().stream()
                    .map(insight -> insight.kind().label())
                    .collect(joining(", ")))
        .addFiles(health -> health.observed().shape().files())
        .add("manifests", BIGINT, health -> (long) health.observed().shape().manifests())
        .add("snapshots", BIGINT, health -> (long) health.observed().snapshots())
        .add("partitions", BIGINT, health -> (long) health.observed().shape().partitions())
        .add("partition_skew", DOUBLE, health -> health.observed().shape().skew())
        .add("orphan_bytes", BIGINT, health -> health.observed().orphanBytes())
        .add("commits_per_hour", DOUBLE, health -> health.observed().writes().commitsPerHour())
        .add("read_count", BIGINT, health -> (long) health.observed().reads().reads())
        .add("scanned_share", DOUBLE, health -> health.observed().reads().scannedShare())
        .add("latency_trend", DOUBLE, health -> health.observed().reads().slowdown())
        .all;
  }

  private static List<Field<Item<Insight>>> insightFields() {
    return new Fields<Insight>()
        .add("kind", TEXT, insight -> insight.kind().label())
        .add("severity", TEXT, insight -> insight.severity().name())
        .add("cause", TEXT, Insight::cause)
        .add("remedy", TEXT, Insight::remedy)
        .all;
  }

  private static List<Field<Item<PartitionHealth>>> partitionFields() {
    return new Fields<PartitionHealth>()
        .add("partition_name", TEXT, PartitionHealth::partition)
        .add("spec_id", BIGINT, partition -> (long) partition.specId())
        .add("tier", TEXT, partition -> partition.tier().label())
        .addFiles(PartitionHealth::files)
        .all;
  }

  private static List<Field<Item<PlannedStep>>> planFields() {
    return new Fields<PlannedStep>()
        .add("operation", TEXT, step -> step.operation().label())
        .add("reason", TEXT, PlannedStep::reason)
        .add("bytes_rewritten", BIGINT, PlannedStep::bytesRewritten)
        .add("bytes_freed", BIGINT, PlannedStep::bytesFreed)
        .add("predicted_gain", DOUBLE, PlannedStep::predictedGain)
        .add("estimated_cost", DOUBLE, PlannedStep::estimatedCost)
        .all;
  }

  private static List<Field<Item<EffectiveSetting>>> policyFields() {
    return new Fields<EffectiveSetting>()
        .add("key", TEXT, EffectiveSetting::key)
        .add("value", TEXT, EffectiveSetting::value)
        .add("origin", TEXT, EffectiveSetting::origin)
        .all;
  }

  /** Columns that begin with the table's name. */
  private static final class Fields<T> {
    final List<Field<Item<T>>> all = new ArrayList<>();

    Fields() {
      all.add(new Field<>("catalog_name", TEXT, item -> item.table().catalog()));
      all.add(new Field<>("schema_name", TEXT, item -> item.table().schema()));
      all.add(new Field<>("table_name", TEXT, item -> item.table().name()));
    }

    Fields<T> add(String name, DataType type, Function<T, @Nullable Object> value) {
      all.add(new Field<>(name, type, item -> value.apply(item.value())));
      return this;
    }

    Fields<T> addFiles(Function<T, FileCounts> files) {
      return add("data_files", BIGINT, item -> files.apply(item).dataFiles())
          .add("data_bytes", BIGINT, item -> files.apply(item).bytes())
          .add("row_count", BIGINT, item -> files.apply(item).rows())
          .add("small_files", BIGINT, item -> files.apply(item).smallFiles())
          .add("delete_files", BIGINT, item -> files.apply(item).deleteFiles())
          .add("delete_ratio", DOUBLE, item -> files.apply(item).deleteRatio())
          .add("deleted_rows", BIGINT, item -> files.apply(item).deletedRows());
    }
  }
}
