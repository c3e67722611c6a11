package io.lakegate.server.metrics;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.server.LogSecrets;
import io.lakegate.server.http.Json;
import java.util.List;
import java.util.Objects;
import org.slf4j.event.KeyValuePair;

/** One JSON object for each log event. Secrets go before escaping could disguise them. */
final class JsonLines extends LayoutBase<ILoggingEvent> {
  @Override
  public String doLayout(ILoggingEvent event) {
    ObjectNode line =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", event.getInstant().toString())
            .put("level", event.getLevel().toString())
            .put("logger", event.getLoggerName())
            .put("message", LogSecrets.hide(String.valueOf(event.getFormattedMessage())));
    event.getMDCPropertyMap().forEach(line::put);
    for (KeyValuePair pair :
        Objects.requireNonNullElse(event.getKeyValuePairs(), List.<KeyValuePair>of())) {
      line.set(pair.key, Json.tree(pair.value));
    }
    if (event.getThrowableProxy() != null) {
      line.put(
          "exception", LogSecrets.hide(ThrowableProxyUtil.asString(event.getThrowableProxy())));
    }
    return line + "\n";
  }
}
