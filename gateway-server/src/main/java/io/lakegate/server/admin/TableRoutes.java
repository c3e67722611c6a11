package io.lakegate.server.admin;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.config.CatalogPolicy;
import io.lakegate.agent.config.EffectiveSetting;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.health.FileCounts;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.health.Tier;
import io.lakegate.agent.layout.LayoutRecommendation;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.http.Page;
import io.lakegate.server.http.Problem;
import io.lakegate.server.state.StateStore;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transform;
import org.jspecify.annotations.Nullable;

/** One table in depth. Values from its rows, as partitions' names and bounds, go only to admins. */
final class TableRoutes {
  private static final String PATH = "/api/v1/tables/{table}";

  private final TableLookup lookup;
  private final Visibility visibility;
  private final LakeSurvey survey;
  private final MaintenanceAgent agent;
  private final StateStore state;

  /**
   * A table's grade, design and policy.
   *
   * @param design null if its metadata cannot be read
   * @param layoutAdvice why the agent would sort it otherwise
   */
  record TableDetail(
      TableSummary summary,
      @Nullable TableDesign design,
      String mode,
      @Nullable String layoutAdvice,
      List<EffectiveSetting> policy) {}

  record TableDesign(
      int formatVersion,
      @Nullable String comment,
      List<String> partitionedBy,
      List<String> sortedBy,
      @Nullable String currentSnapshotId) {}

  record PartitionView(@Nullable String name, int specId, Tier tier, FileCounts files) {}

  TableRoutes(
      TableLookup lookup,
      Visibility visibility,
      LakeSurvey survey,
      MaintenanceAgent agent,
      StateStore state) {
    this.lookup = lookup;
    this.visibility = visibility;
    this.survey = survey;
    this.agent = agent;
    this.state = state;
  }

  List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get(PATH, AccessLevel.VIEWER, "A table's health, design and effective policy")
            .returns(TableDetail.class, this::detail),
        ApiRoute.get(
                PATH + "/partitions", AccessLevel.VIEWER, "Its 100 worst partitions, worst first")
            .returnsPage(PartitionView.class, this::partitions),
        ApiRoute.get(PATH + "/snapshots", AccessLevel.VIEWER, "Its snapshots, newest first")
            .returnsPage(SnapshotView.class, call -> call.page(read(call, SnapshotView::all))),
        ApiRoute.get(PATH + "/columns", AccessLevel.VIEWER, "Its columns, and how reads use them")
            .returnsPage(ColumnUse.class, call -> call.page(read(call, this::columns))),
        ApiRoute.get(
                PATH + "/layout", AccessLevel.VIEWER, "The layout that its reads call for, and why")
            .returns(LayoutRecommendation.class, call -> read(call, this::layout)),
        ApiRoute.get(
                PATH + "/file-sizes", AccessLevel.VIEWER, "A histogram of its data files' sizes")
            .returnsList(SizeBucket.class, call -> read(call, SizeBucket::histogram)),
        ApiRoute.get(
                PATH + "/file-ranges",
                AccessLevel.VIEWER,
                "Its files' ranges on a column, now and before the latest rewrite")
            .query("column", String.class, "By default the one that reads filter on most")
            .returns(FileRanges.class, call -> read(call, table -> ranges(call, table))));
  }

  private TableName name(ApiCall call) {
    TableName name = lookup.name(call.path("table"));
    if (!visibility.of(call.identity()).test(name)) {
      throw TableLookup.missing(name);
    }
    return name;
  }

  private boolean seesValues(ApiCall call) {
    return visibility.of(call.identity()).seesValues();
  }

  private <T> T read(ApiCall call, Function<TableState, T> reader) {
    try {
      return StorageErrors.translating(() -> reader.apply(lookup.existing(name(call))));
    } catch (GatewayException e) {
      if (seesValues(call) || e.code().category() == ErrorCode.Category.USER) {
        throw e;
      }
      throw new Problem(503, "The table cannot be read; an admin can see why.");
    }
  }

  private TableHealth health(ApiCall call) {
    TableName name = name(call);
    state.events().flush();
    return survey.grade(name).orElseThrow(() -> TableLookup.missing(name));
  }

  private TableDetail detail(ApiCall call) {
    TableHealth health = health(call);
    CatalogPolicy catalog = agent.catalogPolicies().fetch(health.table());
    return new TableDetail(
        TableSummary.of(health, seesValues(call)),
        TableSummary.isReadable(health) ? read(call, table -> design(table)) : null,
        agent.config().policyFor(health.table(), catalog).get(Setting.MODE).label(),
        health.observed().layoutAdvice(),
        agent.config().explain(health.table(), catalog));
  }

  private static TableDesign design(TableState state) {
    TableMetadata table = state.metadata();
    TableLayout layout = TableLayout.declaredBy(state.table());
    return new TableDesign(
        table.formatVersion(),
        table.properties().get("comment"),
        table.spec().fields().stream()
            .filter(field -> !field.transform().isVoid())
            .map(field -> term(table, field.sourceId(), field.transform()))
            .toList(),
        layout.curve() != null
            ? layout.key(table.schema())
            : table.sortOrder().fields().stream()
                .map(
                    field ->
                        term(table, field.sourceId(), field.transform())
                            + (field.direction() == SortDirection.DESC ? " DESC" : ""))
                .toList(),
        table.currentSnapshot() == null
            ? null
            : Long.toString(table.currentSnapshot().snapshotId()));
  }

  private static String term(TableMetadata table, int fieldId, Transform<?, ?> transform) {
    String column = String.valueOf(table.schema().findColumnName(fieldId));
    return transform.isIdentity() ? column : transform + "(" + column + ")";
  }

  private Page<PartitionView> partitions(ApiCall call) {
    boolean named = seesValues(call);
    return call.page(
        health(call).observed().shape().worstPartitions().stream()
            .map(
                each ->
                    new PartitionView(
                        named ? each.partition() : null, each.specId(), each.tier(), each.files()))
            .toList());
  }

  private LayoutRecommendation layout(TableState table) {
    state.events().flush();
    return agent.recommendLayout(table.name(), new Cancellation());
  }

  private List<ColumnUse> columns(TableState table) {
    state.events().flush();
    return ColumnUse.of(table.metadata().schema(), state.tableUse().patterns(table.id()));
  }

  private FileRanges ranges(ApiCall call, TableState table) {
    String column = call.query("column").orElseGet(() -> FileRanges.hottest(table, columns(table)));
    return FileRanges.of(table, column, seesValues(call));
  }
}
