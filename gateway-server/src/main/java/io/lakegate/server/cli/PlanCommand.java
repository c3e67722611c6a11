package io.lakegate.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "plan",
    description = "Show what maintenance would do now, the best gain for its cost first.",
    footer = {"%nExamples:", "  lakegate plan", "  lakegate plan lake.shop --limit 20"})
final class PlanCommand implements Runnable {
  private static final TextTable COLUMNS =
      new TextTable()
          .left(
              "TABLE",
              step ->
                  String.join(
                      ".",
                      step.path("catalogName").asText(),
                      step.path("schemaName").asText(),
                      step.path("tableName").asText()))
          .text("STEP", "operation")
          .size("REWRITES", "bytesRewritten")
          .size("FREES", "bytesFreed")
          .right(
              "GAIN",
              step ->
                  step.hasNonNull("predictedGain")
                      ? String.format(Locale.ROOT, "%.1fx", step.get("predictedGain").asDouble())
                      : "")
          .right("COST", PlanCommand::cost)
          .text("REASON", "reason");

  @Mixin private AdminOptions admin = new AdminOptions();

  @Parameters(
      arity = "0..1",
      paramLabel = "SCOPE",
      description = "catalog[.schema[.table]]. Default: the whole lake.")
  private @Nullable String scope;

  @Option(names = "--limit", paramLabel = "N", description = "The most to list. Default: all.")
  private @Nullable Integer limit;

  @Override
  public void run() {
    JsonNode plan =
        admin
            .client()
            .get(AdminClient.withQuery("/api/v1/maintenance/plan", "scope", scope, "limit", limit));
    admin.print(plan, out -> print(plan, out));
  }

  private static void print(JsonNode plan, PrintWriter out) {
    long steps = plan.path("stepCount").asLong();
    if (steps == 0) {
      out.println("There is nothing to do.");
      return;
    }
    COLUMNS.print(plan.path("steps"), out);
    out.printf(
        "%nIn all, %s would rewrite %s and free %s, for about %s. Nothing was changed.%n",
        steps == 1 ? "1 step" : TextTable.count(steps) + " steps",
        TextTable.size(plan.path("bytesRewritten").asLong()),
        TextTable.size(plan.path("bytesFreed").asLong()),
        cost(plan));
  }

  private static String cost(JsonNode priced) {
    return String.format(Locale.ROOT, "%.2f", priced.path("estimatedCost").asDouble());
  }
}
