package io.lakegate.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.server.http.Json;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "maintain",
    description = "Give a table all the maintenance that it needs, or run one procedure on it.",
    footer = {
      "%nCtrl-C cancels the job. Examples:",
      "  lakegate maintain lake.shop.orders --dry-run",
      "  lakegate maintain lake.shop.orders rewrite_data_files --arg sort_order=day",
      "  lakegate maintain lake.shop.orders create_tag --arg tag=audited"
    })
final class MaintainCommand implements Callable<Integer> {
  private static final TextTable STEPS =
      new TextTable()
          .text("STEP", "operation")
          .text("STATUS", "status")
          .right("FILES", event -> change(event, "files", TextTable::count))
          .right("SIZE", event -> change(event, "bytes", TextTable::size))
          .text("REASON", "reason");

  @Mixin private AdminOptions admin = new AdminOptions();

  @Parameters(index = "0", paramLabel = "TABLE", description = "catalog.schema.table")
  private String table = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "PROCEDURE",
      description = "Such as rewrite_data_files, expire_snapshots or remove_orphan_files.")
  private String operation = "maintain";

  @Option(
      names = "--arg",
      paramLabel = "NAME=VALUE",
      description = "An argument of the procedure. Write an array as JSON: [1, 2].")
  private Map<String, String> arguments = new LinkedHashMap<>();

  @Option(names = "--option", paramLabel = "NAME=VALUE", description = "An entry of its options.")
  private Map<String, String> options = new LinkedHashMap<>();

  @Option(names = "--dry-run", description = "Say what would be done, and change nothing.")
  private boolean dryRun;

  @Option(names = "--no-wait", description = "Start the job, print it, and leave it running.")
  private boolean noWait;

  @Override
  public Integer call() throws InterruptedException {
    Map<String, Object> request =
        Map.of("table", table, "operation", operation, "arguments", arguments(), "dryRun", dryRun);
    RemoteJob job = RemoteJob.start(admin, request);
    if (noWait) {
      admin.print(job.started(), out -> out.println("Started. Its progress is at " + job.path()));
      return ExitCode.OK;
    }
    JsonNode ended = job.follow();
    admin.print(ended, out -> print(ended, out));
    RemoteJob.requireSuccess(ended);
    return ExitCode.OK;
  }

  private ObjectNode arguments() {
    ObjectNode all = JsonNodeFactory.instance.objectNode();
    arguments.forEach(
        (name, value) -> {
          try {
            all.set(name, value.startsWith("[") ? Json.parse(value) : all.textNode(value));
          } catch (UncheckedIOException e) {
            throw admin.badUsage("The value of " + name + " is not a JSON array.");
          }
        });
    return options.isEmpty() ? all : all.set("options", Json.tree(options));
  }

  private void print(JsonNode job, PrintWriter out) {
    if (!job.path("events").isEmpty()) {
      STEPS.print(job.path("events"), out);
    }
    JsonNode rows = job.path("result");
    // The rows of maintain are its steps.
    if (!operation.equals("maintain") && !rows.isEmpty()) {
      out.println();
      for (JsonNode row : rows) {
        row.properties()
            .forEach(
                cell ->
                    out.println(
                        cell.getKey() + ": " + TextTable.printable(cell.getValue().asText())));
      }
      int more = job.path("resultRows").asInt() - rows.size();
      if (more > 0) {
        out.println("and " + TextTable.count(more) + " more");
      }
    }
    if (dryRun) {
      out.println("This was a dry run: nothing has changed.");
    }
  }

  private static String change(JsonNode event, String figure, LongFunction<String> format) {
    long before = event.path("before").path(figure).asLong();
    long after = event.path("after").path(figure).asLong();
    if (after == 0) {
      return before == 0 ? "" : format.apply(before);
    }
    return format.apply(before) + " -> " + format.apply(after);
  }
}
