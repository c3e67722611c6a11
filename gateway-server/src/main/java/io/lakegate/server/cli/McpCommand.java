package io.lakegate.server.cli;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "mcp",
    description = "Serve MCP on standard input and output, by a running gateway.")
final class McpCommand implements Callable<Integer> {
  @Mixin private final AdminOptions admin = new AdminOptions();

  @Option(
      names = "--endpoint",
      paramLabel = "NAME",
      description = "Default: LAKEGATE_ENDPOINT, or the user's first.")
  private String endpoint = Objects.toString(System.getenv("LAKEGATE_ENDPOINT"), "");

  @Override
  public Integer call() throws IOException, InterruptedException {
    new McpBridge(admin.client(), "/mcp/" + AdminClient.escape(endpoint), System.out)
        .serve(System.in);
    return ExitCode.OK;
  }
}
