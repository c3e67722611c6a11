package io.lakegate.server.metrics;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.pipeline.QueryPipeline;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * The {@code logging} section.
 *
 * @param queries whether every finished statement gets a line
 */
public record Logging(Format format, Level level, boolean queries) {
  private static final Logger QUERIES = LoggerFactory.getLogger("io.lakegate.Queries");

  public enum Format {
    TEXT,
    JSON
  }

  public enum Level {
    ERROR,
    WARN,
    INFO,
    DEBUG
  }

  /** Sets up the log of the whole process. */
  public void install() {
    LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
    if (level != Level.INFO) {
      context.getLogger("io.lakegate").setLevel(ch.qos.logback.classic.Level.toLevel(level.name()));
    }
    context.getLogger(QUERIES.getName()).setLevel(ch.qos.logback.classic.Level.INFO);
    if (format == Format.JSON) {
      LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
      encoder.setLayout(new JsonLines());
      encoder.setCharset(StandardCharsets.UTF_8);
      ((OutputStreamAppender<ILoggingEvent>)
              context.getLogger(Logger.ROOT_LOGGER_NAME).getAppender("stderr"))
          .setEncoder(encoder);
    }
  }

  /** Leaves out the SQL, whose constants may be personal data. Its id finds it in the history. */
  public void log(QueryEvent event) {
    if (!queries) {
      return;
    }
    MDC.MDCCloseable id = MDC.putCloseable(QueryPipeline.LOG_KEY, event.id());
    try (id) {
      QUERIES
          .atInfo()
          .addKeyValue("user", event.caller().user())
          .addKeyValue("endpoint", event.caller().endpoint())
          .addKeyValue("protocol", event.caller().protocol())
          .addKeyValue("engine", event.engine())
          .addKeyValue("status", event.status().name().toLowerCase(Locale.ROOT))
          .addKeyValue("sqlState", event.error() == null ? null : event.error().sqlState())
          .addKeyValue("rows", event.rows())
          .addKeyValue("durationMs", event.duration().toMillis())
          .log("A statement ended");
    }
  }
}
