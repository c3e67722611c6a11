package io.lakegate.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.api.query.Amounts;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "approvals",
    description = "List, show, grant or deny the statements that wait for a person.",
    footer = {
      "",
      "Examples:",
      "  lakegate approvals",
      "  lakegate approvals show ID",
      "  lakegate approvals grant ID",
      "  lakegate approvals deny ID --comment 'Filter on the day first'"
    })
final class ApprovalsCommand implements Runnable {
  private static final String PATH = "/api/v1/approvals";
  private static final int SQL_WIDTH = 60;

  @Mixin private AdminOptions admin = new AdminOptions();

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "list (the default), show, grant or deny.")
  private String action = "list";

  @Parameters(index = "1", arity = "0..1", paramLabel = "ID", description = "The approval.")
  private @Nullable String id;

  @Option(
      names = "--status",
      paramLabel = "STATUS",
      description = "For list: pending (the default), granted, denied, used, expired or all.")
  private @Nullable String status;

  @Option(names = "--limit", paramLabel = "N", description = "For list: the most. Default: 100.")
  private int limit = 100;

  @Option(
      names = "--comment",
      paramLabel = "TEXT",
      description = "For grant and deny: goes into the audit trail, and to the requester.")
  private @Nullable String comment;

  @Override
  public void run() {
    boolean decides = action.equals("grant") || action.equals("deny");
    if (!decides && !action.equals("show") && !action.equals("list")) {
      throw admin.badUsage("The action must be list, show, grant or deny.");
    } else if (action.equals("list") != (id == null)) {
      throw admin.badUsage(id == null ? action + " needs an ID." : "list takes no ID.");
    } else if (comment != null && !decides) {
      throw admin.badUsage("--comment goes with grant or deny.");
    } else if (status != null && id != null) {
      throw admin.badUsage("--status goes with list.");
    } else if (limit < 1) {
      throw admin.badUsage("--limit must be 1 or more.");
    }
    if (id == null) {
      list(status == null ? "pending" : status.toLowerCase(Locale.ROOT));
      return;
    }
    String path = PATH + "/" + AdminClient.escape(id);
    JsonNode approval =
        decides
            ? admin
                .client()
                .post(path + "/" + action, comment == null ? Map.of() : Map.of("comment", comment))
            : admin.client().get(path);
    admin.print(approval, out -> show(approval, out));
  }

  private void list(String wanted) {
    boolean all = wanted.equals("all");
    JsonNode approvals =
        admin.client().list(AdminClient.withQuery(PATH, "status", all ? null : wanted), limit);
    admin.print(
        approvals,
        out -> {
          if (approvals.isEmpty()) {
            out.println(all ? "There are no approvals." : "No approval is " + wanted + ".");
            return;
          }
          new TextTable()
              .text("ID", "id")
              .text("STATUS", "status")
              .text("USER", "user")
              .text("ENDPOINT", "endpoint")
              .size("SCAN", "estimatedBytes")
              .left("SQL", row -> shortened(row.path("sql").asText()))
              .print(approvals, out);
        });
  }

  private static String shortened(String sql) {
    String line = sql.replaceAll("\\s+", " ");
    return line.codePointCount(0, line.length()) <= SQL_WIDTH
        ? line
        : line.substring(0, line.offsetByCodePoints(0, SQL_WIDTH - 3)) + "...";
  }

  private static void show(JsonNode approval, PrintWriter out) {
    JsonNode cost = approval.path("estimatedCost");
    field(out, "Approval", approval.path("id").asText());
    field(out, "Status", approval.path("status").asText());
    field(out, "User", approval.path("user").asText());
    field(out, "Endpoint", approval.path("endpoint").asText());
    field(out, "Reason", approval.path("reason").asText());
    approval.path("tables").forEach(table -> field(out, "Table", table.asText()));
    if (approval.hasNonNull("estimatedBytes")) {
      field(out, "Scan", Amounts.size(approval.path("estimatedBytes").asLong()));
      field(out, "Cost", cost.isNumber() ? Amounts.money(cost.asDouble()) : "unknown");
    }
    field(out, "Requested", approval.path("requestedAt").asText());
    if (approval.path("status").asText().matches("pending|granted")) {
      field(out, "Expires", approval.path("expiresAt").asText());
    }
    field(out, "Decided by", approval.path("decidedBy").asText(""));
    field(out, "Comment", approval.path("comment").asText());
    out.println();
    // Line breaks stay, or what follows a comment would look like part of it.
    approval.path("sql").asText().lines().forEach(line -> indented(out, line));
    for (int i = 0; i < approval.path("parameters").size(); i++) {
      indented(out, "-- $" + (i + 1) + " = " + approval.path("parameters").get(i).asText());
    }
  }

  private static void field(PrintWriter out, String name, String value) {
    if (!value.isEmpty()) {
      out.printf("%-12s%s%n", name + ":", TextTable.printable(value));
    }
  }

  private static void indented(PrintWriter out, String line) {
    out.println("    " + TextTable.printable(line));
  }
}
