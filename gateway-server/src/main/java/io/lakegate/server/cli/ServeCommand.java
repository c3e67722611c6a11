package io.lakegate.server.cli;

import static java.util.Objects.requireNonNull;

import io.lakegate.server.AdminPassword;
import io.lakegate.server.Release;
import io.lakegate.server.config.ConfigFile;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.reload.ConfigWatcher;
import io.lakegate.server.wiring.Gateway;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "serve", description = "Run the gateway until it is stopped.")
final class ServeCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A YAML file. Without one: an embedded catalog in ./data, on loopback.")
  private @Nullable Path file;

  @Override
  public Integer call() throws InterruptedException {
    ConfigWatcher.Source source =
        file == null ? null : ConfigWatcher.Source.read(file, System.getenv());
    GatewayConfig config =
        (source == null ? ConfigFile.parse("", Path.of("").toAbsolutePath()) : source.atStart())
            .config();
    config.admin().logging().install();
    Gateway gateway = Gateway.start(config);
    UnpackedLibraries.delete();
    if (source != null) {
      gateway.follow(source);
    }
    Termination.onExit(gateway::drainAndClose, gateway::close);
    announce(gateway, config, requireNonNull(spec).commandLine().getOut());
    Termination.await();
    return ExitCode.OK;
  }

  private static void announce(Gateway gateway, GatewayConfig config, PrintWriter out) {
    out.println("Lakegate " + Release.VERSION + " is ready.");
    out.println("  Data:      " + config.dataDir());
    for (GatewayConfig.Endpoint endpoint : config.endpoints()) {
      out.println("  Postgres:  " + gateway.jdbcUrl(endpoint.name()));
      out.println("  MySQL:     " + gateway.mysqlUrl() + " as USER#" + endpoint.name());
      out.println("  Trino:     " + gateway.trinoUrl() + " as USER#" + endpoint.name());
      out.println("  Flight:    " + gateway.flightUrl(endpoint.name()));
      out.println(
          "  MCP:       " + gateway.adminUrl() + "/mcp/" + AdminClient.escape(endpoint.name()));
    }
    out.println("  Console:   " + gateway.adminUrl() + "/");
    out.println("  Health:    " + gateway.adminUrl() + "/healthz");
    if (config.security().users().isEmpty()) {
      out.println("  User:      " + AdminPassword.USER);
      out.println(
          "  Password:  "
              + gateway
                  .generatedPassword()
                  .map(password -> password + " (shown only this once)")
                  .orElse("as shown at the first start"));
      out.println(
          "To replace the password, delete %s and start again."
              .formatted(config.dataDir().resolve(AdminPassword.FILE)));
    }
    out.flush();
  }
}
