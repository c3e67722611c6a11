package io.lakegate.server.cli;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.access.PasswordVerifier;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "hash-password",
    description = {
      "Print a verifier to put in the configuration in place of a password or token.",
      "Asks for the password, or reads one line from standard input."
    })
final class HashPasswordCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Override
  @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on JDK 17 and on 25.
  public Integer call() throws IOException {
    Console console = System.console();
    String password = console == null ? readLine() : askTwice(console);
    if (password.isEmpty()) {
      throw refusal("The password is empty.");
    }
    requireNonNull(spec).commandLine().getOut().println(PasswordVerifier.of(password).encoded());
    return ExitCode.OK;
  }

  private static String readLine() throws IOException {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    return Objects.requireNonNullElse(in.readLine(), "");
  }

  private String askTwice(Console console) {
    char[] first = console.readPassword("Password: ");
    if (first == null || !Arrays.equals(first, console.readPassword("Again: "))) {
      throw refusal("The two passwords differ.");
    }
    return new String(first);
  }

  private ParameterException refusal(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }
}
