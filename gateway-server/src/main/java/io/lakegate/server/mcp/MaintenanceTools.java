package io.lakegate.server.mcp;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.layout.LayoutRecommendation;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.privacy.Exposure;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The tools that judge and mend how a table is stored. */
final class MaintenanceTools {
  private static final String OF_TABLE =
      " WHERE catalog_name = $1 AND schema_name = $2 AND table_name = $3";
  private static final int WORST_TABLES = 20;
  private static final Duration PATIENCE = Duration.ofHours(24);

  private static final Parameter ANY_TABLE = TableNames.TABLE.optional();
  private static final Parameter OPERATION =
      Parameter.choice(
          "operation",
          "maintain runs every step that the table's policy calls for.",
          List.of(
              "maintain",
              "rewrite_data_files",
              "rewrite_position_delete_files",
              "rewrite_manifests",
              "compute_table_stats",
              "expire_snapshots",
              "remove_orphan_files"));
  private static final Parameter SORT_ORDER =
      Parameter.text("sort_order", "For rewrite_data_files, such as: a, b DESC").optional();
  private static final Parameter DRY_RUN =
      Parameter.flag("dry_run", "Only report what would be replaced or deleted.");

  private final MaintenanceAgent maintenance;
  private final Runs runs;

  MaintenanceTools(MaintenanceAgent maintenance, Runs runs) {
    this.maintenance = maintenance;
    this.runs = runs;
  }

  List<Tool> tools() {
    return List.of(
        new Tool(
            "table_health",
            """
            Get a table's grade, its counts of files and snapshots, and each problem with its \
            cause and remedy. Without a table, list those that have problems.""",
            false,
            List.of(ANY_TABLE),
            MaintenanceTools::health),
        new Tool(
            "recommend_layout",
            """
            Get the sort order that a table's recorded queries call for, with the predicted gain \
            and the reasons. Changes nothing.""",
            false,
            List.of(TableNames.TABLE),
            this::recommend),
        new Tool(
            "run_maintenance",
            """
            Compact, sort or clean up a table. Expired snapshots and orphan files cannot be \
            brought back, so try dry_run first. Needs the admin role. Follow it with get_query.""",
            true,
            List.of(TableNames.TABLE, OPERATION, SORT_ORDER, DRY_RUN),
            this::maintain));
  }

  /** Empty until the table has been graded, and where its figures are hidden from the agent. */
  static Optional<ObjectNode> health(ToolCaller agent, TableName table) {
    return rowsOf(agent, "SELECT * FROM system.table_health", table).stream()
        .findFirst()
        .map(row -> row.remove(List.of("catalog_name", "schema_name", "table_name")));
  }

  private static List<ObjectNode> rowsOf(ToolCaller agent, String select, TableName table) {
    return agent.query(select + OF_TABLE, table.catalog(), table.schema(), table.name());
  }

  private static ObjectNode health(ToolCaller agent, Arguments arguments) {
    TableNames names = new TableNames(agent);
    Optional<String> written = arguments.optionalText(ANY_TABLE);
    if (written.isEmpty()) {
      return worst(agent, names);
    }
    TableName table = names.admit(written.get());
    refuseIf(names.lake().exposure(table) == Exposure.FILTERED, "health");
    ObjectNode reply = Tool.object().put("table", names.spell(table));
    Optional<ObjectNode> health = health(agent, table);
    if (health.isEmpty()) {
      reply.putArray("notes").add("it has not been graded yet; ask again in a minute");
      return reply;
    }
    reply.setAll(health.get());
    reply
        .putArray("insights")
        .addAll(rowsOf(agent, "SELECT kind, severity, cause, remedy FROM system.insights", table));
    return reply;
  }

  private static ObjectNode worst(ToolCaller agent, TableNames names) {
    ObjectNode reply = Tool.object();
    ArrayNode tables = reply.putArray("tables");
    for (ObjectNode row :
        agent.query(
            """
            SELECT catalog_name, schema_name, table_name, tier, insights, count(*) OVER () AS total
            FROM system.table_health WHERE insights <> ''
            ORDER BY tier = 'Critical' DESC, data_bytes DESC, 1, 2, 3 LIMIT %d"""
                .formatted(WORST_TABLES))) {
      TableName table =
          new TableName(
              row.path("catalog_name").asText(),
              row.path("schema_name").asText(),
              row.path("table_name").asText());
      reply.set("table_count", row.get("total"));
      tables.addObject().put("table", names.spell(table)).setAll(row.retain("tier", "insights"));
    }
    return reply;
  }

  /** The advice names any column, and its gains follow from the values in them. */
  private ObjectNode recommend(ToolCaller agent, Arguments arguments) {
    TableNames names = new TableNames(agent);
    TableName table = names.admit(arguments.text(TableNames.TABLE));
    refuseIf(names.lake().exposure(table) != Exposure.OPEN, "recommended layout");
    LayoutRecommendation advice = maintenance.recommendLayout(table, new Cancellation());
    ObjectNode reply =
        Tool.object()
            .put("table", names.spell(table))
            .put("verdict", advice.verdict().name().toLowerCase(Locale.ROOT))
            .put("current", advice.current().inWords())
            .put("recommended", advice.recommended().inWords())
            .put("sort_order", advice.recommended().order())
            .put("predicted_gain", Math.round(advice.predictedGain() * 100) / 100.0)
            .put("rewrite_bytes", advice.rewriteBytes())
            .put("reads_considered", advice.reads());
    advice.reasons().forEach(reply.putArray("reasons")::add);
    return reply;
  }

  private static void refuseIf(boolean hidden, String what) {
    if (hidden) {
      throw new GatewayException(
          ErrorCode.INSUFFICIENT_PRIVILEGE,
          "this table's " + what + " would tell about rows or values that are hidden from you");
    }
  }

  /** With constants rather than parameters, so that an approver reads the call as it will run. */
  private ObjectNode maintain(ToolCaller agent, Arguments arguments) {
    TableName table = new TableNames(agent).find(arguments.text(TableNames.TABLE));
    String call =
        "CALL system.%s(table => %s%s%s)"
            .formatted(
                arguments.text(OPERATION),
                Quoting.literal(Quoting.table(table)),
                arguments
                    .optionalText(SORT_ORDER)
                    .map(
                        order ->
                            ", sort_order => " + Quoting.literal(order) + ", strategy => 'sort'")
                    .orElse(""),
                arguments.flag(DRY_RUN) ? ", dry_run => true" : "");
    Run run = runs.start(agent, new Sql(call, List.of()), PATIENCE);
    runs.follow(run, agent, Duration.ofSeconds(QueryTools.USUAL_WAIT_SECONDS), false);
    return run.report(0, QueryTools.USUAL_ROWS);
  }
}
