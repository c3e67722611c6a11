package io.lakegate.server.cli;

import io.lakegate.api.error.GatewayException;
import io.lakegate.server.Release;
import io.lakegate.server.StartupException;
import io.lakegate.server.config.ConfigException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** Exits with 0, with 1 after a failure, or with 2 for bad usage or configuration. */
@Command(
    name = "lakegate",
    description = "A query gateway for Apache Iceberg that re-sorts tables to fit their queries.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    subcommands = {
      DemoCommand.class,
      ServeCommand.class,
      CheckCommand.class,
      TablesCommand.class,
      MaintainCommand.class,
      PlanCommand.class,
      PauseCommands.Pause.class,
      PauseCommands.Resume.class,
      SimulateCommand.class,
      ExplainCommand.class,
      ApprovalsCommand.class,
      ImportQueriesCommand.class,
      McpCommand.class,
      HashPasswordCommand.class
    })
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler(Main::report);
  }

  /** Only a fault of our own is worth a stack trace. */
  private static int report(Exception failure, CommandLine command, ParseResult unused) {
    if (Termination.hasBegun()) {
      // The gateway was stopped under a command that was still using it.
      return ExitCode.OK;
    }
    PrintWriter err = command.getErr();
    if (failure instanceof ConfigException
        || failure instanceof CommandFailure
        || failure instanceof StartupException
        || failure instanceof GatewayException) {
      err.println("lakegate: " + failure.getMessage());
    } else {
      failure.printStackTrace(err);
    }
    err.flush();
    return failure instanceof ConfigException ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Lakegate " + Release.VERSION};
    }
  }
}
