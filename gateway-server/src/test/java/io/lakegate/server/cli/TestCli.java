package io.lakegate.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;

/** Runs a client of the admin API in this process. */
public final class TestCli {
  private TestCli() {}

  /** Asserts exit code 0, and returns what was printed. */
  public static String succeeds(
      TestGateway gateway, String user, String command, String... arguments) {
    List<String> all = new ArrayList<>(List.of(command));
    all.addAll(List.of(arguments));
    all.addAll(List.of("--url", gateway.gateway().adminUrl()));
    all.addAll(List.of("--user", user, "--password", TestGateway.PASSWORD));
    StringWriter printed = new StringWriter();
    PrintWriter writer = new PrintWriter(printed, true);
    int code = Main.commandLine().setOut(writer).setErr(writer).execute(all.toArray(String[]::new));
    assertThat(code).as("%s", printed).isZero();
    return printed.toString();
  }
}
