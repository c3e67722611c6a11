package io.lakegate.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Console;
import java.io.PrintWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What every client of the admin API takes, as a {@code @Mixin}. A flag beats the environment. */
final class AdminOptions {
  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec spec;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The admin port. Default: LAKEGATE_URL, or http://127.0.0.1:8090.")
  private @Nullable String url;

  @Option(names = "--user", paramLabel = "NAME", description = "Default: LAKEGATE_USER, or admin.")
  private @Nullable String user;

  @Option(
      names = "--password",
      paramLabel = "TEXT",
      description =
          "Default: LAKEGATE_PASSWORD, which other users cannot see; else it is asked for.")
  private @Nullable String password;

  @Option(
      names = "--token",
      paramLabel = "TEXT",
      description = "In place of a user and password. Default: LAKEGATE_TOKEN.")
  private @Nullable String token;

  @Option(
      names = "--ca-file",
      paramLabel = "FILE",
      description = "PEM certificates to trust for https. Default: LAKEGATE_CA_FILE.")
  private @Nullable String caFile;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  AdminClient client() {
    String trusted = setting(caFile, "LAKEGATE_CA_FILE", "");
    return new AdminClient(address(), authorization(), trusted.isEmpty() ? null : Path.of(trusted));
  }

  /** Whether a flag says where a gateway is, or who calls it. */
  boolean namesGateway() {
    return url != null || user != null || password != null || token != null || caFile != null;
  }

  /** Prints a result: as it is with {@code --json}, and otherwise through the printer. */
  void print(JsonNode result, Consumer<PrintWriter> printer) {
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    if (json) {
      out.println(result.toPrettyString());
    } else {
      printer.accept(out);
    }
    out.flush();
  }

  /** A bar on standard error, which leaves standard output to the result. */
  ProgressBar progressBar() {
    return new ProgressBar(requireNonNull(spec).commandLine().getErr(), terminal() != null);
  }

  ParameterException badUsage(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }

  private URI address() {
    String text = setting(url, "LAKEGATE_URL", "http://127.0.0.1:8090").replaceFirst("/+$", "");
    try {
      URI address = new URI(text.contains("://") ? text : "http://" + text);
      if (address.getHost() == null
          || address.getUserInfo() != null
          || !address.getScheme().matches("https?")) {
        throw badUrl();
      }
      return address;
    } catch (URISyntaxException e) {
      throw badUrl();
    }
  }

  private ParameterException badUrl() {
    return badUsage("Give the URL as http://host:port or https://host:port, without credentials.");
  }

  private String authorization() {
    String bearer = user == null && password == null ? setting(token, "LAKEGATE_TOKEN", "") : token;
    if (bearer != null && !bearer.isBlank()) {
      if (!bearer.strip().matches("[ -~]+")) {
        throw badUsage("The token has a character that a header cannot hold.");
      }
      return "Bearer " + bearer.strip();
    }
    String name = setting(user, "LAKEGATE_USER", "admin");
    String secret = setting(password, "LAKEGATE_PASSWORD", "");
    String pair = name + ":" + (secret.isEmpty() ? askPassword(name) : secret);
    return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }

  private String askPassword(String name) {
    Console console = terminal();
    char[] typed = console == null ? null : console.readPassword("Password of %s: ", name);
    if (typed == null) {
      throw badUsage("Set LAKEGATE_PASSWORD or LAKEGATE_TOKEN, or give --password or --token.");
    }
    return new String(typed);
  }

  /** Only Java 22 to 24 give a console when there is no terminal, and prompting works there too. */
  private static @Nullable Console terminal() {
    return System.console();
  }

  private static String setting(@Nullable String flag, String variable, String fallback) {
    String value = flag != null ? flag : System.getenv(variable);
    return value == null || value.isEmpty() ? fallback : value;
  }
}
