package io.lakegate.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.LogSecrets;
import io.lakegate.server.http.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.slf4j.event.KeyValuePair;

class JsonLinesTest {
  @Test
  void anEventIsOneLineWithItsQueryIdAndNoSecret() {
    String secret = "hun\"ter\\2";
    LogSecrets.add(List.of(secret));
    Logger logger = (Logger) LoggerFactory.getLogger(JsonLinesTest.class);
    LoggingEvent event =
        new LoggingEvent(
            "", logger, Level.WARN, "a\n" + secret, new IllegalStateException(secret), null);
    event.setMDCPropertyMap(Map.of("queryId", "q1"));
    event.addKeyValuePair(new KeyValuePair("engine", null));

    String text = new JsonLines().doLayout(event);

    JsonNode line = Json.parse(text);
    assertThat(text).hasLineCount(1).doesNotContain("hun");
    assertThat(line.path("queryId").asText()).isEqualTo("q1");
    assertThat(line.path("engine").isNull()).isTrue();
    assertThat(line.path("exception").asText()).contains("IllegalStateException");
  }
}
