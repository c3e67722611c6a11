package io.lakegate.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.agent.health.Tier;
import io.lakegate.server.admin.OfflineSurvey;
import io.lakegate.server.admin.TableSearch;
import io.lakegate.server.admin.TableSummary;
import io.lakegate.server.config.ConfigFile;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.http.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "tables",
    description = "List tables with their health, worst first, or show what is wrong with one.",
    footer = {
      "%nExamples:",
      "  lakegate tables --tier critical",
      "  lakegate tables lake.shop.orders",
      "  lakegate tables --config lakegate.yaml"
    })
final class TablesCommand implements Callable<Integer> {
  private static final TextTable COLUMNS =
      new TextTable()
          .text("TABLE", "name")
          .text("HEALTH", "tier")
          .count("FILES", "dataFiles")
          .count("SMALL", "smallFiles")
          .count("DELETES", "deleteFiles")
          .size("SIZE", "bytes")
          .count("ROWS", "rows")
          .count("SNAPSHOTS", "snapshots")
          .left(
              "INSIGHTS",
              table -> String.join(", ", table.path("insights").findValuesAsText("kind")));

  @Mixin private AdminOptions admin = new AdminOptions();

  @Parameters(arity = "0..1", paramLabel = "TABLE", description = "catalog.schema.table")
  private @Nullable String table;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Read the lake that this file names, with no gateway, and change nothing.")
  private @Nullable Path config;

  @Option(names = "--search", paramLabel = "TEXT", description = "Only names that hold this.")
  private @Nullable String search;

  @Option(names = "--tier", paramLabel = "TIER", description = "healthy, warning or critical.")
  private @Nullable Tier tier;

  @Option(
      names = "--sort",
      paramLabel = "ORDER",
      description = "worst (the default), name, bytes, files or reads.")
  private TableSearch.Order order = TableSearch.Order.WORST;

  @Option(names = "--limit", paramLabel = "N", description = "The most to list. Default: all.")
  private int limit = Integer.MAX_VALUE;

  @Override
  public Integer call() throws IOException {
    if (limit < 1) {
      throw admin.badUsage("--limit must be 1 or more.");
    } else if (table != null && (search != null || tier != null)) {
      throw admin.badUsage("Give either a table, or --search and --tier.");
    } else if (config != null && admin.namesGateway()) {
      throw admin.badUsage("--config reads the lake itself, and takes no URL or credentials.");
    }
    JsonNode result = config == null ? fromGateway() : fromLake(config);
    admin.print(result, out -> print(result, out));
    return ExitCode.OK;
  }

  private JsonNode fromGateway() {
    if (table != null) {
      return admin.client().get("/api/v1/tables/" + AdminClient.escape(table)).path("summary");
    }
    return admin
        .client()
        .list(
            AdminClient.withQuery("/api/v1/tables", "search", search, "tier", tier, "sort", order),
            limit);
  }

  private JsonNode fromLake(Path file) throws IOException {
    GatewayConfig read = ConfigFile.read(file, System.getenv()).config();
    List<TableSummary> tables =
        OfflineSurvey.run(read, new TableSearch(search, tier, order), Optional.ofNullable(table));
    return Json.tree(table == null ? tables.stream().limit(limit).toList() : tables.get(0));
  }

  private static void print(JsonNode result, PrintWriter out) {
    if (result.isEmpty()) {
      out.println("No tables were found.");
    } else if (result.isArray()) {
      COLUMNS.print(result, out);
    } else {
      COLUMNS.print(List.of(result), out);
      for (JsonNode insight : result.path("insights")) {
        out.printf(
            "%n%s: %s%n  %s%n",
            insight.path("severity").asText(),
            TextTable.printable(insight.path("cause").asText()),
            TextTable.printable(insight.path("remedy").asText()));
      }
    }
  }
}
