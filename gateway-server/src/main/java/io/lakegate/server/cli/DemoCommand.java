package io.lakegate.server.cli;

import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.lakegate.guard.privacy.GuardSurvey;
import io.lakegate.server.demo.Demo;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description = "Make a fragmented TPC-H lake, watch the agent re-sort it, and keep serving it.")
final class DemoCommand implements Callable<Integer> {
  private static final double MIN_SCALE = 0.01;
  private static final double MAX_SCALE = 100;

  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "A new folder, or one of an earlier demo. Default: ${DEFAULT-VALUE}")
  private Path dataDir = Path.of("demo-data");

  @Option(
      names = "--scale",
      paramLabel = "N",
      description =
          "TPC-H's scale factor; 1 has 6 million line items. Default: " + Demo.DEFAULT_SCALE)
  private @Nullable Double scale;

  @Override
  public Integer call() throws SQLException, InterruptedException {
    CommandLine command = requireNonNull(spec).commandLine();
    if (scale != null && !(scale >= MIN_SCALE && scale <= MAX_SCALE)) {
      throw new ParameterException(command, "--scale must be from 0.01 to 100");
    }
    // The demo tells what the agent does in its own words, so the log need not.
    System.getProperties().putIfAbsent("lakegate.log", "WARN");
    // It would warn that the agents' masks match nothing, while the lake is still to be written.
    ((Logger) LoggerFactory.getLogger(GuardSurvey.class)).setLevel(Level.ERROR);
    Demo demo = new Demo(dataDir, scale, command.getOut());
    Termination.onExit(demo::close);
    demo.run();
    Termination.await();
    return ExitCode.OK;
  }
}
