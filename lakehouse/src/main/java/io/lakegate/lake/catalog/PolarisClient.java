package io.lakegate.lake.catalog;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.api.table.TableName;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.ErrorHandler;
import org.apache.iceberg.rest.ErrorHandlers;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthManagers;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.ErrorResponseParser;
import org.jspecify.annotations.Nullable;

/**
 * Asks a REST catalog for a table's policies, by Apache Polaris's API. Polaris 1.0 does not list
 * that route among its others, so a catalog that lists none is tried too. Thread-safe.
 */
final class PolarisClient implements AutoCloseable {
  private static final String ROUTE = "/applicable-policies";
  private static final String POLARIS_BASE = "/api/catalog";
  private static final Set<Integer> NO_SUCH_ROUTE = Set.of(400, 403, 404, 405, 406, 501);
  private static final Duration TRY_AGAIN_AFTER = Duration.ofMinutes(10);

  private final AuthManager logins;
  private final HTTPClient connections;
  private final Map<String, String> given;
  private final Map<String, String> properties;
  private final String path;
  private final InstantSource clock;
  private @Nullable RESTClient client;
  private volatile boolean hasRoute;
  private volatile Instant lacksRouteUntil = Instant.MIN;

  /** A reply as it came. */
  static final class Page implements RESTResponse {
    private final JsonNode json;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Page(JsonNode json) {
      this.json = json;
    }

    @Override
    public void validate() {
      if (!json.path("applicable-policies").isArray()) {
        throw new RESTException("The reply has no applicable-policies");
      }
    }
  }

  private static final class ErrorReply extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final boolean lacksRoute;

    ErrorReply(ErrorResponse error) {
      super("HTTP " + error.code() + ": " + error.message());
      lacksRoute =
          NO_SUCH_ROUTE.contains(error.code())
              && !String.valueOf(error.type()).startsWith("NoSuch");
    }
  }

  private static final class Errors extends ErrorHandler {
    /** A server without the route may answer with any text. */
    @Override
    public ErrorResponse parseResponse(int code, String body) {
      try {
        return ErrorResponseParser.fromJson(body);
      } catch (RuntimeException notJson) {
        return ErrorResponse.builder().responseCode(code).withMessage("no reason given").build();
      }
    }

    @Override
    public void accept(ErrorResponse error) {
      throw new ErrorReply(error);
    }
  }

  /** Takes the configured properties, and those with the catalog's own added. Makes no request. */
  PolarisClient(
      String catalog,
      Map<String, String> given,
      Map<String, String> properties,
      InstantSource clock) {
    this.given = given;
    this.properties = properties;
    this.clock = clock;
    String prefix = properties.getOrDefault("prefix", "");
    this.path = "polaris/v1" + (prefix.isEmpty() ? "" : "/" + prefix) + ROUTE;
    this.logins = AuthManagers.loadAuthManager(catalog, properties);
    this.connections =
        HTTPClient.builder(properties)
            .uri(properties.get(CatalogProperties.URI))
            .withHeaders(RESTUtil.configHeaders(properties))
            .build();
  }

  /** Empty if the catalog has no such API. Throws rather than leave a policy out. */
  List<StoredPolicy> policies(TableName table) {
    if (!hasRoute && clock.instant().isBefore(lacksRouteUntil)) {
      return List.of();
    }
    if (!hasRoute && listsRoute()) {
      hasRoute = true;
    }
    try {
      return allPages(table);
    } catch (RuntimeException e) {
      boolean mayBePolaris =
          RESTUtil.stripTrailingSlash(properties.get(CatalogProperties.URI)).endsWith(POLARIS_BASE);
      boolean lacksRoute = e instanceof ErrorReply reply && reply.lacksRoute;
      if (hasRoute || (mayBePolaris && !lacksRoute)) {
        throw e;
      }
      lacksRouteUntil = clock.instant().plus(TRY_AGAIN_AFTER);
      return List.of();
    }
  }

  private synchronized RESTClient client() {
    if (client == null) {
      client = connections.withAuthSession(logins.catalogSession(connections, properties));
    }
    return client;
  }

  private boolean listsRoute() {
    String warehouse = given.get(CatalogProperties.WAREHOUSE_LOCATION);
    return client()
        .get(
            ResourcePaths.config(),
            warehouse == null ? Map.of() : Map.of(CatalogProperties.WAREHOUSE_LOCATION, warehouse),
            ConfigResponse.class,
            Map.of(),
            ErrorHandlers.defaultErrorHandler())
        .endpoints()
        .stream()
        .anyMatch(endpoint -> endpoint.path().endsWith(ROUTE));
  }

  private List<StoredPolicy> allPages(TableName table) {
    Map<String, String> query = new HashMap<>();
    query.put("namespace", table.schema().replace('.', '\u001f'));
    query.put("target-name", table.name());
    List<StoredPolicy> policies = new ArrayList<>();
    Set<String> tokens = new HashSet<>();
    while (true) {
      Page page = client().get(path, query, Page.class, Map.of(), new Errors());
      page.validate();
      hasRoute = true;
      page.json.path("applicable-policies").forEach(policy -> policies.add(read(policy)));
      String next = page.json.path("next-page-token").asText("");
      if (next.isEmpty()) {
        return policies;
      } else if (!tokens.add(next)) {
        throw new RESTException("The pages of policies do not end");
      }
      query.put("pageToken", next);
    }
  }

  private static StoredPolicy read(JsonNode policy) {
    if (!policy.path("policy-type").isTextual()) {
      throw new RESTException("A policy has no policy-type");
    }
    List<String> name = new ArrayList<>();
    policy.path("namespace").forEach(level -> name.add(level.asText()));
    name.add(policy.path("name").asText());
    JsonNode content = policy.path("content");
    return new StoredPolicy(
        policy.path("policy-type").asText(),
        String.join(".", name),
        policy.path("inherited").asBoolean(),
        content.isTextual() ? content.asText() : content.toString());
  }

  @Override
  public void close() throws IOException {
    try (connections) {
      logins.close();
    }
  }
}
