package io.lakegate.wire.trino;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.session.TrinoSession;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The headers in which a client sends its session, and those that tell it what to change. */
final class SessionHeaders {
  static final String STARTED_TRANSACTION = "X-Trino-Started-Transaction-Id";
  static final String CLEAR_TRANSACTION = "X-Trino-Clear-Transaction-Id";

  private static final String TRANSACTION = "X-Trino-Transaction-Id";

  /** Trino's Java clients read no more than 256 KiB of a reply's headers. */
  private static final int VALUE_BYTES = 250_000;

  private SessionHeaders() {}

  /** Refuses a request for another user's rights, or for a role. */
  static TrinoSession.State state(StatementRequest request) {
    String user = request.identity().user();
    for (String header : Login.USER_HEADERS) {
      String named = request.header(header);
      if (named != null && !named.equalsIgnoreCase(user)) {
        throw TrinoError.PERMISSION_DENIED
            .error("Access Denied: User %s cannot impersonate user %s".formatted(user, named))
            .withHint("Give the login's own name as the user.");
      }
    }
    if (!pairs(request, "X-Trino-Role").values().stream()
        .allMatch(role -> role.matches("ALL|NONE"))) {
      throw TrinoError.NOT_SUPPORTED.error(
          "Roles are not supported: a login has its user's rights");
    }
    return new TrinoSession.State(
        request.header("X-Trino-Catalog"),
        request.header("X-Trino-Schema"),
        request.header("X-Trino-Time-Zone"),
        pairs(request, "X-Trino-Session"),
        pairs(request, "X-Trino-Prepared-Statement"),
        request.header(TRANSACTION) != null);
  }

  static @Nullable String transaction(StatementRequest request) {
    String id = request.header(TRANSACTION);
    return "NONE".equalsIgnoreCase(id) ? null : id;
  }

  static boolean takesPreciseTimes(StatementRequest request) {
    return items(request, "X-Trino-Client-Capabilities").anyMatch("PARAMETRIC_DATETIME"::equals);
  }

  private static Stream<String> items(StatementRequest request, String header) {
    return request.headers().getOrDefault(header, List.of()).stream()
        .flatMap(value -> Arrays.stream(value.split(",")))
        .map(String::strip)
        .filter(item -> !item.isEmpty());
  }

  private static Map<String, String> pairs(StatementRequest request, String header) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String item : items(request, header).toList()) {
      String[] pair = item.split("=", 2);
      if (pair.length < 2) {
        throw malformed(header);
      }
      try {
        pairs.put(
            URLDecoder.decode(pair[0].strip(), UTF_8), URLDecoder.decode(pair[1].strip(), UTF_8));
      } catch (IllegalArgumentException badEscape) {
        throw malformed(header);
      }
    }
    return pairs;
  }

  private static GatewayException malformed(String header) {
    return new GatewayException(ErrorCode.PROTOCOL_VIOLATION, "Invalid " + header + " header")
        .withHint("It must list name=value, with both URL-encoded.");
  }

  static void add(TrinoSession.Change change, Map<String, List<String>> headers) {
    String name = URLEncoder.encode(change.name(), UTF_8);
    String pair = name + "=" + URLEncoder.encode(change.value(), UTF_8);
    if (pair.length() > VALUE_BYTES) {
      throw TrinoError.QUERY_TEXT_TOO_LARGE
          .error("A prepared statement may have %d bytes, URL-encoded".formatted(VALUE_BYTES))
          .withHint("Use EXECUTE IMMEDIATE; with JDBC, set explicitPrepare=false.");
    }
    Map.Entry<String, String> header =
        switch (change.kind()) {
          case SET_CATALOG -> Map.entry("X-Trino-Set-Catalog", plain(change.name()));
          case SET_SCHEMA -> Map.entry("X-Trino-Set-Schema", plain(change.name()));
          case SET_SESSION -> Map.entry("X-Trino-Set-Session", pair);
          case CLEAR_SESSION -> Map.entry("X-Trino-Clear-Session", name);
          case ADDED_PREPARE -> Map.entry("X-Trino-Added-Prepare", pair);
          case DEALLOCATED_PREPARE -> Map.entry("X-Trino-Deallocated-Prepare", name);
        };
    headers.computeIfAbsent(header.getKey(), key -> new ArrayList<>()).add(header.getValue());
  }

  /** These two headers have no encoding. */
  private static String plain(String name) {
    if (!name.equals(name.strip()) || !name.chars().allMatch(c -> c >= ' ' && c <= '~')) {
      throw TrinoError.NOT_SUPPORTED
          .error("Trino's clients can USE only names in printable ASCII")
          .withHint("Put the schema in front of the tables' names.");
    }
    return name;
  }
}
