package io.lakegate.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.config.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "simulate",
    description = "Write layouts on a temporary branch, and replay recorded reads on each.",
    footer = {
      "%nThe table itself does not change. Ctrl-C cancels. Examples:",
      "  lakegate simulate lake.shop.orders",
      "  lakegate simulate lake.shop.orders --order day --order 'hilbert(day, customer)'"
    })
final class SimulateCommand implements Callable<Integer> {
  @Mixin private AdminOptions admin = new AdminOptions();

  @Parameters(index = "0", paramLabel = "TABLE", description = "catalog.schema.table")
  private String table = "";

  @Option(
      names = "--order",
      paramLabel = "ORDER",
      description =
          "Columns, zorder(a, b), hilbert(a, b) or none. Repeatable. Default: the advisor's best three.")
  private List<String> orders = new ArrayList<>();

  @Option(names = "--reads", paramLabel = "N", description = "The reads to replay. Default: 50.")
  private @Nullable Integer reads;

  @Option(
      names = "--max-size",
      paramLabel = "SIZE",
      description = "How much of the table to rewrite for each layout. Default: 4 GiB.")
  private @Nullable String maxSize;

  @Override
  public Integer call() throws InterruptedException {
    Map<String, Object> arguments = new HashMap<>();
    if (!orders.isEmpty()) {
      arguments.put("sort_orders", orders);
    }
    if (reads != null) {
      arguments.put("reads", reads);
    }
    if (maxSize != null) {
      arguments.put("max_bytes", bytes(maxSize));
    }
    RemoteJob job =
        RemoteJob.start(
            admin, Map.of("table", table, "operation", "simulate_layouts", "arguments", arguments));
    JsonNode ended = job.follow();
    admin.print(ended, out -> print(ended.path("result"), out));
    RemoteJob.requireSuccess(ended);
    return ExitCode.OK;
  }

  private long bytes(String size) {
    try {
      return Units.parseSize(size);
    } catch (IllegalArgumentException e) {
      throw admin.badUsage("--max-size " + e.getMessage());
    }
  }

  private static void print(JsonNode rows, PrintWriter out) {
    if (rows.isEmpty()) {
      return;
    }
    JsonNode today = rows.get(0);
    new TextTable()
        .left("LAYOUT", row -> (isToday(row) ? "today: " : "") + row.path("layout").asText())
        .count("FILES", "files")
        .size("SIZE", "stored_bytes")
        .right("FILES/READ", row -> decimal(row.path("files_per_read").asDouble(), ""))
        .size("BYTES/READ", "bytes_per_read")
        .right("GAIN", row -> gain(today, row, "bytes_per_read"))
        .right("TIME/READ", row -> decimal(row.path("ms_per_read").asDouble(), " ms"))
        .right("GAIN", row -> gain(today, row, "ms_per_read"))
        .right(
            "REWRITE",
            row -> isToday(row) ? "" : decimal(row.path("rewrite_ms").asDouble() / 1000, " s"))
        .print(rows, out);
    out.println(
        "Means of " + today.path("reads").asText() + " recorded reads. The table has not changed.");
  }

  private static boolean isToday(JsonNode row) {
    return row.path("is_current").asBoolean();
  }

  private static String gain(JsonNode today, JsonNode row, String figure) {
    double after = row.path(figure).asDouble();
    return isToday(row) || after == 0 ? "" : decimal(today.path(figure).asDouble() / after, "x");
  }

  private static String decimal(double value, String unit) {
    return String.format(Locale.ROOT, "%.1f%s", value, unit);
  }
}
