package io.lakegate.server.cli;

import static java.util.Objects.requireNonNull;

import io.lakegate.server.config.ConfigFile;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = "Validate a configuration, and print its effective settings without secrets.")
final class CheckCommand implements Runnable {
  @Spec private @Nullable CommandSpec spec;

  @Option(names = "--config", required = true, paramLabel = "FILE", description = "A YAML file.")
  private @Nullable Path config;

  @Override
  public void run() {
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    ConfigFile file = ConfigFile.read(requireNonNull(config), System.getenv());
    out.print(file.effectiveYaml());
    AccessBypasses.of(file.config()).forEach(bypass -> out.println("# " + bypass));
    out.flush();
  }
}
