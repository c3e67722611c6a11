package io.lakegate.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class LogSecretsTest {
  @Test
  void whatADriverWritesToJavaLoggingLosesItsSecrets() {
    LoggerFactory.getILoggerFactory();
    LogSecrets.add(List.of("a-configured-key"));
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    PrintStream console = System.err;
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      Logger.getLogger("com.example.Driver")
          .log(
              Level.WARNING,
              "bad URL jdbc:x://db/?password=hunter2&ssl=on, Authorization: Bearer opaque123",
              new SQLException("a-configured-key or eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJhIn0.c2ln"));
    } finally {
      System.setErr(console);
    }

    assertThat(log.toString(UTF_8))
        .contains("WARN  Driver: bad URL jdbc:x://db/?password=(hidden)&ssl=on")
        .contains("SQLException: (hidden) or (hidden)")
        .doesNotContain("opaque123");
  }
}
