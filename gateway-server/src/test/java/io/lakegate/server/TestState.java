package io.lakegate.server;

import io.lakegate.server.conformance.RealPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** With {@code LAKEGATE_TEST_STATE=postgres}, moves the state of every test gateway there. */
final class TestState {
  private static final Map<Path, String> URLS = new HashMap<>();
  private static RealPostgres server;

  private TestState() {}

  /** The section to add to a configuration. The same folder gets the same state. */
  static synchronized String yaml(Path folder, String configuration) {
    if (!"postgres".equals(System.getenv("LAKEGATE_TEST_STATE"))
        || configuration.contains("state:")) {
      return "";
    }
    try {
      if (server == null) {
        server = RealPostgres.start();
        Runtime.getRuntime().addShutdownHook(new Thread(TestState::stop));
      }
      if (!URLS.containsKey(folder)) {
        URLS.put(folder, server.newSchema());
      }
      return "state: {url: '" + URLS.get(folder) + "'}\n";
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void stop() {
    try {
      server.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
