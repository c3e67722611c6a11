package io.lakegate.wire.trino;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The JSON of a page, but for its columns and rows. */
final class Pages {
  private static final Logger LOG = LoggerFactory.getLogger(Pages.class);
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER).build();

  /** What clients expect in the statistics, and the gateway does not measure for them. */
  private static final List<String> UNMEASURED =
      List.of(
          """
          queuedSplits planningTimeMillis analysisTimeMillis cpuTimeMillis queuedTimeMillis \
          finishingTimeMillis physicalInputTimeMillis physicalInputBytes physicalWrittenBytes \
          internalNetworkInputBytes peakMemoryBytes spilledBytes"""
              .split(" "));

  private static final Page QUEUED =
      page(Map.of(), new Progress(State.QUEUED, 0, 0, 0, List.of()), json -> {});

  enum State {
    QUEUED,
    RUNNING,
    FINISHED,
    FAILED
  }

  /** The rows and bytes are those of the result so far. */
  record Progress(State state, long millis, long rows, long bytes, List<String> warnings) {}

  /** Writes fields of an object that is open. */
  interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  /** A page whose progress is known only once its other fields have been written. */
  interface Body {
    Progress write(JsonGenerator json) throws IOException;
  }

  private Pages() {}

  static Page queued() {
    return QUEUED;
  }

  static Page page(Map<String, List<String>> headers, Progress progress, Fields fields) {
    return page(
        headers,
        new ByteArrayOutputStream(1024),
        json -> {
          fields.write(json);
          return progress;
        });
  }

  static Page page(Map<String, List<String>> headers, ByteArrayOutputStream out, Body body) {
    State state;
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartObject();
      Progress progress = body.write(json);
      state = progress.state();
      stats(json, progress);
      warnings(json, progress.warnings());
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Page(
        headers, out.toByteArray(), null, state == State.FINISHED || state == State.FAILED);
  }

  private static void stats(JsonGenerator json, Progress progress) throws IOException {
    State state = progress.state();
    int begun = state == State.QUEUED ? 0 : 1;
    json.writeObjectFieldStart("stats");
    json.writeStringField("state", state.name());
    json.writeBooleanField("queued", begun == 0);
    json.writeBooleanField("scheduled", begun == 1);
    if (state == State.FINISHED) {
      json.writeNumberField("progressPercentage", 100.0);
      json.writeNumberField("runningPercentage", 0.0);
    }
    json.writeNumberField("nodes", begun);
    json.writeNumberField("totalSplits", begun);
    json.writeNumberField("runningSplits", state == State.RUNNING ? 1 : 0);
    json.writeNumberField("completedSplits", state == State.FINISHED ? 1 : 0);
    json.writeNumberField("elapsedTimeMillis", progress.millis());
    json.writeNumberField("wallTimeMillis", progress.millis());
    json.writeNumberField("processedRows", progress.rows());
    json.writeNumberField("processedBytes", progress.bytes());
    for (String name : UNMEASURED) {
      json.writeNumberField(name, 0);
    }
    json.writeEndObject();
  }

  private static void warnings(JsonGenerator json, List<String> warnings) throws IOException {
    json.writeArrayFieldStart("warnings");
    for (String message : warnings) {
      json.writeStartObject();
      json.writeObjectFieldStart("warningCode");
      // The CLI shows one warning for each code.
      json.writeNumberField("code", message.hashCode() & Integer.MAX_VALUE);
      json.writeStringField("name", "NOTICE");
      json.writeEndObject();
      json.writeStringField("message", message);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  static GatewayException cancelled() {
    return TrinoError.USER_CANCELED.error("Query was canceled");
  }

  static Page failure(Throwable failure) {
    return page(Map.of(), new Progress(State.FAILED, 0, 0, 0, List.of()), error(failure, ""));
  }

  /** The field {@code error}, with its place in {@code sql} if it has one. */
  static Fields error(Throwable failure, String sql) {
    if (!(failure instanceof GatewayException known)) {
      LOG.error("A Trino client's statement failed", failure);
      return error(
          new GatewayException(ErrorCode.INTERNAL_ERROR, "internal error; see the server's log"),
          "");
    }
    boolean placed = known.position() > 0 && known.position() <= sql.codePoints().count() + 1;
    String before = placed ? sql.substring(0, sql.offsetByCodePoints(0, known.position() - 1)) : "";
    long line = 1 + before.chars().filter(c -> c == '\n').count();
    int column = 1 + before.codePointCount(before.lastIndexOf('\n') + 1, before.length());
    String message = (placed ? "line " + line + ":" + column + ": " : "") + message(known);
    Fields described =
        json -> {
          json.writeStringField("message", message);
          if (placed) {
            json.writeObjectFieldStart("errorLocation");
            json.writeNumberField("lineNumber", line);
            json.writeNumberField("columnNumber", column);
            json.writeEndObject();
          }
        };
    TrinoError kind =
        known.code() == ErrorCode.QUERY_CANCELED && message.endsWith("statement timeout")
            ? TrinoError.EXCEEDED_TIME_LIMIT
            : TrinoError.of(known);
    return json -> {
      json.writeObjectFieldStart("error");
      described.write(json);
      json.writeNumberField("errorCode", kind.number());
      json.writeStringField("errorName", kind.name());
      json.writeStringField("errorType", kind.type());
      json.writeObjectFieldStart("failureInfo");
      json.writeStringField("type", "io.trino.spi.TrinoException");
      described.write(json);
      for (String empty : List.of("suppressed", "stack")) {
        json.writeArrayFieldStart(empty);
        json.writeEndArray();
      }
      json.writeEndObject();
      json.writeEndObject();
    };
  }

  /** The protocol has no field for a hint. */
  static String message(GatewayException error) {
    return error.getMessage() + error.hint().map(hint -> ". " + hint).orElse("");
  }
}
