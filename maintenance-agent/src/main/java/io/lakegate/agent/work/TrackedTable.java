package io.lakegate.agent.work;

import io.lakegate.agent.config.CatalogPolicy;
import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.Observations;
import io.lakegate.agent.health.ReadHabits;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.health.TableShape;
import io.lakegate.agent.health.WriteHabits;
import io.lakegate.agent.layout.LayoutRecommendation;
import io.lakegate.agent.store.MaintenanceLog;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.commit.Turn;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * One table, which a later one of its name is not, and what the agent knows of it. The history is
 * for the table's one job; the rest is thread-safe.
 */
public final class TrackedTable {
  private static final int FEW_FILES = 1000;

  private final TableName name;
  private final String id;
  private final Lakehouse lake;
  private final MaintenanceLog log;
  private final Supplier<MaintenanceConfig> config;
  private final CatalogPolicies catalogs;
  private final TableAdvisor advisor;
  private TableShape shape = TableShape.EMPTY;
  private List<Object> shapeOf = List.of();
  private @Nullable TableHistory history;
  private volatile @Nullable CatalogPolicy catalogPolicy;
  private volatile long reads;
  private volatile boolean deletesStuck;
  private volatile @Nullable Long orphanBytes;
  private volatile @Nullable String layoutAdvice;

  public TrackedTable(
      TableState table,
      Lakehouse lake,
      MaintenanceLog log,
      Supplier<MaintenanceConfig> config,
      CatalogPolicies catalogs,
      TableAdvisor advisor) {
    this.name = table.name();
    this.id = table.id();
    this.lake = lake;
    this.log = log;
    this.config = config;
    this.catalogs = catalogs;
    this.advisor = advisor;
  }

  public TableName name() {
    return name;
  }

  public String id() {
    return id;
  }

  /** By the newest configuration, and the catalog's last answer. */
  Policy newestPolicy() {
    CatalogPolicy known = catalogPolicy;
    return known == null ? askCatalog() : config.get().policyFor(name, known);
  }

  /** As {@link #newestPolicy}, with the catalog's answer of this moment. */
  Policy askCatalog() {
    CatalogPolicy answer =
        catalogs.fetch(name, Objects.requireNonNullElse(catalogPolicy, CatalogPolicy.NONE));
    catalogPolicy = answer;
    return config.get().policyFor(name, answer);
  }

  boolean isLeftToCatalog(Policy policy) {
    return !policy.catalog().settings().isEmpty()
        && config.get().leavesToCatalog(name, policy.catalog());
  }

  TableAdvisor advisor() {
    return advisor;
  }

  /** Empty once the table has been dropped. */
  Optional<TableState> state() {
    return lake.state(name).filter(table -> table.id().equals(id));
  }

  Table load() {
    Table loaded =
        lake.load(name)
            .filter(table -> id.equals(TableState.idOf(Tables.metadata(table))))
            .orElseThrow(
                () ->
                    new GatewayException(ErrorCode.UNDEFINED_TABLE, "the table has been dropped"));
    TableStorage.of(loaded.io()).requirePlannable();
    return loaded;
  }

  Turn turn() {
    return lake.turn(name);
  }

  TableHistory history() {
    if (history == null) {
      history = new TableHistory(log, id);
    }
    return history;
  }

  /** Back-offs, cool-downs and commits in doubt hold for whichever gateway comes next. */
  void catchUp() {
    if (history != null && history.isBehind(id)) {
      history = null;
      lake.refresh(name);
    }
  }

  /**
   * Reads manifests only if the table has a new snapshot, or a new idea of how its files should be.
   */
  synchronized TableShape shape(TableState table) {
    // A kept shape may be from before the catalog demanded to plan the scans.
    TableStorage.of(table.io()).requirePlannable();
    TableMetadata metadata = table.metadata();
    Policy policy = newestPolicy();
    Snapshot current = metadata.currentSnapshot();
    List<Object> version =
        List.of(
            current == null ? 0L : current.snapshotId(),
            metadata.defaultSortOrderId(),
            metadata.properties().hashCode(),
            policy);
    if (!version.equals(shapeOf)) {
      shape = TableShape.of(table.table(), policy);
      shapeOf = version;
    }
    return shape;
  }

  /** Grades a state of the table, and if asked how its reads fare. */
  public TableHealth grade(TableState table, boolean withReads) {
    TableShape now = shape(table);
    ReadHabits reading =
        withReads && reads > 0
            ? ReadHabits.of(advisor.workload().reads(), now.files().bytes())
            : ReadHabits.NONE;
    int snapshots = table.metadata().snapshots().size();
    return TableHealth.of(
            name,
            new Observations(
                now, snapshots, WriteHabits.of(table.table()), reading, orphanBytes, layoutAdvice),
            newestPolicy())
        .with(advisor.partitioning(table));
  }

  /** What stands in the way of {@code erase-within}, or of the catalog's policies. */
  public List<Insight> obstacles(TableState table, Instant now) {
    Policy policy = newestPolicy();
    return Stream.concat(
            policy
                .erasureStage()
                .flatMap(stage -> Erasure.obstacle(table.metadata(), stage, now, deletesStuck))
                .stream(),
            CatalogPolicies.insights(policy.catalog()))
        .toList();
  }

  /** Changes nothing, and does not wait for a job. */
  public LayoutRecommendation recommendLayout(TableState table, Cancellation cancellation) {
    TableFiles files = TableFiles.read(table.table());
    files.requireRewritable();
    return advisor
        .advise(files, advisor.workload(), newestPolicy(), new TableHistory(log, id), cancellation)
        .recommendation();
  }

  /** Whether its manifests are few, and too few reads are there to call for the advisor. */
  public boolean isCheapToPlan(TableState table) {
    return isSmall(table) && reads < newestPolicy().get(Setting.MIN_READS);
  }

  /** Whether the entries of many such tables fit in the heap at once. */
  public static boolean isSmall(TableState table) {
    Snapshot current = table.metadata().currentSnapshot();
    return current == null
        || (current.summary() != null
            && current.summary().containsKey(SnapshotSummary.TOTAL_DATA_FILES_PROP)
            && Tables.count(current, SnapshotSummary.TOTAL_DATA_FILES_PROP) <= FEW_FILES);
  }

  long reads() {
    return reads;
  }

  /** Takes the count of all reads so far. */
  public void noteReads(long total) {
    reads = total;
  }

  /** As of the last sweep; 0 before the first. */
  long orphanBytes() {
    return Objects.requireNonNullElse(orphanBytes, 0L);
  }

  void noteOrphans(long bytes) {
    orphanBytes = bytes;
  }

  void noteDeletesStuck(boolean stuck) {
    deletesStuck = stuck;
  }

  void noteLayoutAdvice(@Nullable String advice) {
    layoutAdvice = advice;
  }
}
