package io.lakegate.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Show which engine would run a statement, and why. Nothing runs.",
    footer = {
      "%nExamples:",
      "  lakegate explain 'SELECT count(*) FROM shop.orders'",
      "  lakegate explain --endpoint analytics - < report.sql"
    })
final class ExplainCommand implements Callable<Integer> {
  /** Just past what the gateway takes, so that it refuses the rest with its own message. */
  private static final int MAX_INPUT = (2 << 20) + 1;

  private static final TextTable COLUMNS =
      new TextTable()
          .text("ENGINE", "engine")
          .left("CHOSEN", engine -> engine.path("chosen").asBoolean() ? "yes" : "no")
          .text("SHAPE", "shape")
          .count("FILES", "files")
          .size("SCAN", "bytes")
          .right("EST. MS", engine -> plain(engine.path("estimatedMs")))
          .right("EST. COST", engine -> plain(engine.path("estimatedCost")))
          .text("REASON", "reason");

  @Mixin private AdminOptions admin = new AdminOptions();

  @Parameters(paramLabel = "SQL", description = "In PostgreSQL's dialect; - reads standard input.")
  private String sql = "";

  @Option(names = "--endpoint", paramLabel = "NAME", description = "Default: the user's first.")
  private @Nullable String endpoint;

  @Override
  public Integer call() throws IOException {
    Map<String, @Nullable String> request = new HashMap<>();
    request.put(
        "sql",
        sql.equals("-")
            ? new String(System.in.readNBytes(MAX_INPUT), StandardCharsets.UTF_8)
            : sql);
    request.put("endpoint", endpoint);
    JsonNode engines = admin.client().post("/api/v1/explain", request);
    admin.print(engines, out -> COLUMNS.print(engines, out));
    return ExitCode.OK;
  }

  private static String plain(JsonNode number) {
    return number.isNumber()
        ? BigDecimal.valueOf(number.asDouble()).stripTrailingZeros().toPlainString()
        : "";
  }
}
