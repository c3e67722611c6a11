package io.lakegate.server.offload;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.pipeline.endpoint.PassThrough;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The session that a Trino client has sent with a statement, for the cluster and for us. */
final class ClientHeaders {
  private static final String PREFIX = "X-Trino-";
  private static final String USER = PREFIX + "User";
  private static final String ORIGINAL_USER = PREFIX + "Original-User";
  private static final String CATALOG = PREFIX + "Catalog";
  private static final String SCHEMA = PREFIX + "Schema";
  private static final String SESSION = PREFIX + "Session";
  private static final String SOURCE = PREFIX + "Source";
  private static final String TAGS = PREFIX + "Client-Tags";

  /** With any other header, such as a role or a path, the session is one that we do not know. */
  private static final Set<String> UNDERSTOOD =
      Set.of(
          """
          user original-user catalog schema session prepared-statement transaction-id time-zone
          language source client-info client-tags client-capabilities trace-token resource-estimate"""
              .split("\\s", -1));

  /** These change how the cluster plans or schedules a query, and never its answer. */
  private static final Set<String> HINTS =
      Set.of(
          "join_distribution_type",
          "join_reordering_strategy",
          "enable_dynamic_filtering",
          "query_priority",
          "spill_enabled",
          "task_concurrency");

  /** Our own sessions follow these too. */
  private static final Set<String> FOLLOWED =
      Set.of("time_zone_id", "query_max_run_time", "query_max_execution_time");

  private final String login;
  private final String user;
  private final Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<String> ours = new ArrayList<>();
  private final List<String> theirs = new ArrayList<>();

  /**
   * @param login the user whose credentials have been checked
   */
  ClientHeaders(String login, String endpoint, Map<String, List<String>> sent) {
    sent.forEach(
        (name, values) -> {
          if (name.regionMatches(true, 0, PREFIX, 0, PREFIX.length())
              && values.stream().anyMatch(value -> !value.isBlank())) {
            headers.put(name, values);
          }
        });
    // A spooled result would be fetched from the cluster's own addresses.
    headers.remove(PREFIX + "Query-Data-Encoding");
    headers.getOrDefault(SESSION, List.of()).stream()
        .flatMap(list -> Stream.of(list.split(",")))
        .map(String::strip)
        .filter(property -> !property.isEmpty())
        .forEach(property -> (property.startsWith("lakegate.") ? ours : theirs).add(property));
    String named = first(USER);
    String suffix = "#" + endpoint;
    if (!login.matches("[!-~]([ -~]*[!-~])?")) {
      // Trino would read another name, which its rules for this user would miss.
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "Trino's headers can only name a user in printable ASCII");
    }
    this.login = login;
    // Python's client percent-encodes the name.
    boolean own = named.isEmpty() || decodesTo(named, login) || decodesTo(named, login + suffix);
    this.user = own ? login : named;
  }

  private static boolean decodesTo(String text, String name) {
    try {
      return text.equals(name) || URLDecoder.decode(text, UTF_8).equals(name);
    } catch (IllegalArgumentException notEncoded) {
      return false;
    }
  }

  boolean impersonates() {
    return !user.equals(login);
  }

  String application() {
    return first(SOURCE);
  }

  /** Why no answer of ours can be trusted in this session. */
  Optional<String> objection() {
    if (impersonates()) {
      return Optional.of("the session acts as another user");
    } else if (!Set.of("", "NONE")
        .contains(first(PREFIX + "Transaction-Id").toUpperCase(Locale.ROOT))) {
      return Optional.of("it is in a transaction");
    }
    return Stream.concat(
            headers.keySet().stream()
                .filter(
                    name ->
                        !UNDERSTOOD.contains(
                            name.substring(PREFIX.length()).toLowerCase(Locale.ROOT)))
                .map(name -> "the session has the header " + name),
            theirs.stream()
                .map(ClientHeaders::nameOf)
                .filter(name -> !HINTS.contains(name) && !FOLLOWED.contains(name))
                .map(name -> "the session property " + name + " could change its answer"))
        .findFirst();
  }

  /** All that an answer may depend on, besides the statement and the tables. */
  List<String> settings() {
    return Stream.concat(
            Stream.of("Catalog", "Schema", "Time-Zone", "Language", "Client-Capabilities")
                .map(name -> String.valueOf(headers.get(PREFIX + name))),
            zone())
        .toList();
  }

  /** The login is the original user, so the cluster's rules decide whom that one may act as. */
  Map<String, List<String>> forCluster() {
    Map<String, List<String>> all = with(theirs);
    all.put(USER, List.of(user));
    all.put(ORIGINAL_USER, List.of(login));
    return all;
  }

  /** For the gateway's own questions about this user's rights. */
  Map<String, List<String>> forProbes() {
    Map<String, List<String>> all = forCluster();
    all.keySet().retainAll(all.keySet().stream().filter(ClientHeaders::bearsOnRights).toList());
    all.put(
        TAGS, List.of(first(TAGS).isEmpty() ? "lakegate-check" : first(TAGS) + ",lakegate-check"));
    return Map.copyOf(all);
  }

  private static boolean bearsOnRights(String name) {
    return Stream.of(USER, ORIGINAL_USER, SESSION, SOURCE).anyMatch(name::equalsIgnoreCase);
  }

  /** In a catalog that we do not have, only full names can be ours. */
  Map<String, List<String>> forGateway(PassThrough cluster) {
    Stream<String> kept = theirs.stream().filter(property -> FOLLOWED.contains(nameOf(property)));
    Map<String, List<String>> all = with(Stream.concat(ours.stream(), kept).toList());
    if (cluster.ourCatalog(first(CATALOG)).isEmpty()) {
      all.remove(CATALOG);
      all.remove(SCHEMA);
    }
    return all;
  }

  /** A check needs an engine's own answer. */
  Map<String, List<String>> forChecks(PassThrough cluster) {
    Map<String, List<String>> all = forGateway(cluster);
    Stream<String> pin =
        ours.stream().filter(property -> nameOf(property).equals("lakegate.engine"));
    all.put(
        SESSION,
        Stream.concat(Stream.concat(pin, zone()), Stream.of("lakegate.cache=false")).toList());
    return all;
  }

  /** For a statement about our own properties, which holds whatever else the session has. */
  Map<String, List<String>> forOwnProperties() {
    Map<String, List<String>> all = with(ours);
    all.keySet().removeIf(name -> !name.equalsIgnoreCase(SESSION));
    return all;
  }

  private Map<String, List<String>> with(List<String> properties) {
    Map<String, List<String>> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(headers);
    all.remove(SESSION);
    if (!properties.isEmpty()) {
      all.put(SESSION, List.copyOf(properties));
    }
    return all;
  }

  private Stream<String> zone() {
    return theirs.stream().filter(property -> nameOf(property).equals("time_zone_id"));
  }

  private static String nameOf(String property) {
    return property.split("=", 2)[0].strip();
  }

  private String first(String name) {
    return headers.getOrDefault(name, List.of("")).get(0).strip();
  }
}
