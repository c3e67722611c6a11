package io.lakegate.server.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.lakegate.server.http.Json;
import io.lakegate.server.metrics.Logging;
import java.time.Duration;
import java.util.Optional;

/**
 * What the file says about operating the gateway.
 *
 * @param routingRules that section as it is written, for its versions; likewise {@code policies}
 * @param keepEventsFor how long maintenance events and jobs are kept
 */
public record AdminConfig(
    JsonNode routingRules, JsonNode policies, Logging logging, Duration keepEventsFor) {
  private static final Duration DEFAULT_EVENT_AGE = Duration.ofDays(365);

  /** The agent counts its own recent changes to a table, from the events, before it makes more. */
  private static final Duration LEAST_EVENT_AGE = Duration.ofDays(90);

  /** The two sections must have been found valid. */
  static AdminConfig read(Section root, Section state) {
    Duration eventAge = state.time("keep-events-for", DEFAULT_EVENT_AGE);
    if (eventAge.compareTo(LEAST_EVENT_AGE) < 0) {
      throw state.error("keep-events-for", "this must be at least 90d");
    }
    return new AdminConfig(
        json(root.written("routing-rules"), JsonNodeFactory.instance.arrayNode()),
        json(root.written("maintenance", "policies"), JsonNodeFactory.instance.objectNode()),
        logging(root.section("logging").only("format", "level", "queries")),
        eventAge);
  }

  private static JsonNode json(Optional<Object> written, JsonNode empty) {
    return written.map(Json::tree).orElse(empty);
  }

  private static Logging logging(Section section) {
    return new Logging(
        section.choice("format", Logging.Format.TEXT),
        section.choice("level", Logging.Level.INFO),
        section.flag("queries", false));
  }
}
