package io.lakegate.server.telemetry;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.http.Problem;
import io.lakegate.sql.foreign.Dialect;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What Trino's HTTP event listener sends. */
final class TrinoEvents {
  private final Intake intake;

  TrinoEvents(Intake intake) {
    this.intake = intake;
  }

  Receipt take(JsonNode event) {
    JsonNode metadata = event.path("metadata");
    JsonNode context = event.path("context");
    if (event.has("stageId") || (metadata.has("query") && !event.has("endTime"))) {
      // A split has ended, or a query has begun. Its own end is still to come.
      return new Receipt(
          Receipt.Outcome.UNSUCCESSFUL, "only the events of completed queries count");
    } else if (!metadata.path("query").isTextual()) {
      throw Problem.badRequest("This is not an event of Trino's: it has no metadata.query.");
    }
    Instant start = time(event, "createTime");
    ExternalQuery query =
        new ExternalQuery(
            metadata.path("query").asText(),
            metadata.path("queryId").textValue(),
            null,
            start,
            Duration.between(start, time(event, "endTime")).toMillis(),
            context.path("user").textValue(),
            context.path("catalog").textValue(),
            context.path("schema").textValue(),
            metadata.path("queryState").textValue(),
            context
                .path("clientTags")
                .valueStream()
                .map(JsonNode::asText)
                .collect(Collectors.joining(",")),
            metadata.path("preparedQuery").textValue());
    Intake.Source source =
        new Intake.Source("trino", Dialect.TRINO, zone(context), Map.of(), false);
    return intake.take(source, List.of(query)).get(0);
  }

  private static Instant time(JsonNode event, String field) {
    JsonNode value = event.path(field);
    try {
      return value.isNumber()
          ? Instant.ofEpochMilli(Math.round(value.asDouble() * 1000))
          : OffsetDateTime.parse(value.asText()).toInstant();
    } catch (DateTimeException e) {
      throw Problem.badRequest(field + " must be a time such as 2026-01-31T09:00:00Z.");
    }
  }

  private static ZoneId zone(JsonNode context) {
    try {
      return ZoneId.of(context.path("timezone").asText("UTC"));
    } catch (DateTimeException e) {
      // Trino may know a zone that this Java does not, and some hours matter little to a layout.
      return ZoneOffset.UTC;
    }
  }
}
