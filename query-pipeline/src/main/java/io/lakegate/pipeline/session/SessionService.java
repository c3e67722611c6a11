package io.lakegate.pipeline.session;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Lease;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.QueryService;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.pipeline.QueryPipeline;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.pipeline.endpoint.Endpoints;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Where every protocol gets the session of a user who has logged in. */
public final class SessionService implements QueryService {
  private final Authenticator authenticator;
  private final Shared shared;
  private final Backends backends;
  private final MemoryShares memory =
      new MemoryShares(
          Runtime.getRuntime().maxMemory(), Runtime.getRuntime().availableProcessors());

  /**
   * What all sessions have in common.
   *
   * @param timer fires statement timeouts
   * @param release Lakegate's version
   */
  public record Shared(
      Endpoints endpoints,
      QueryPipeline pipeline,
      BufferAllocator allocator,
      ScheduledExecutorService timer,
      Drain drain,
      Clock clock,
      String release) {}

  public SessionService(Authenticator authenticator, Shared shared) {
    this.authenticator = authenticator;
    this.shared = shared;
    this.backends = new Backends(shared.clock());
  }

  @Override
  public QuerySession open(SessionRequest request) {
    return new GatewaySession(admit(request));
  }

  /** As {@link QuerySession#receive}, for a request that has no session yet. */
  public Lease receive(Identity user, long bytes) {
    return memory.receive(user.user(), bytes);
  }

  Authenticator authenticator() {
    return authenticator;
  }

  Shared shared() {
    return shared;
  }

  Admission admit(SessionRequest request) {
    shared.drain().refuseIfBegun();
    Identity identity = request.identity();
    Endpoint endpoint = endpointFor(identity, request.endpoint(), request.dialect());
    // The configuration is checked for this too, but cannot know the groups that a JWT brings.
    if (endpoint.policy().nativeSql()
        && !endpoint.guards().of(identity.user(), identity.groups()).isEmpty()) {
      throw new GatewayException(
          ErrorCode.INSUFFICIENT_PRIVILEGE,
          "user \"%s\" has guards, which the native SQL of endpoint \"%s\" would bypass"
              .formatted(identity.user(), endpoint.name()));
    }
    SettingCatalog catalog =
        new SettingCatalog(
            identity.user(),
            identity.isAdmin(),
            () ->
                shared.endpoints().byName().getOrDefault(endpoint.name(), endpoint).engineNames());
    Settings settings = new Settings(catalog, request.settings());
    return new Admission(
        identity,
        authenticator,
        backends,
        memory,
        endpoint,
        request.protocol(),
        request.dialect(),
        settings,
        shared);
  }

  /** Refuses one that the user may not use. With null, the user's first. */
  public Endpoint endpointFor(
      Identity identity, @Nullable String requested, ClientDialect dialect) {
    Endpoint endpoint = endpointFor(identity, requested);
    if (endpoint.passThrough() != null && dialect != ClientDialect.TRINO) {
      throw new GatewayException(
              ErrorCode.INSUFFICIENT_PRIVILEGE,
              "endpoint \"%s\" has pass-through, so it admits only Trino clients"
                  .formatted(endpoint.name()))
          .withHint("No other would be held to the cluster's access rules. Name another endpoint.");
    }
    return endpoint;
  }

  private Endpoint endpointFor(Identity identity, @Nullable String requested) {
    if (identity.endpoints().isEmpty()) {
      throw new GatewayException(
          ErrorCode.INSUFFICIENT_PRIVILEGE, "user \"" + identity.user() + "\" may use no endpoint");
    }
    Map<String, Endpoint> endpoints = shared.endpoints().byName();
    // Postgres clients that are given no database name send the user's name as one.
    boolean unnamed =
        requested == null
            || (requested.equals(identity.user()) && !endpoints.containsKey(requested));
    String name = unnamed ? identity.endpoints().get(0) : requireNonNull(requested);
    Endpoint endpoint = endpoints.get(name);
    if (endpoint != null && identity.endpoints().contains(name)) {
      authenticator.requireKnownGroups(identity, endpoint.deniedGroups());
      return endpoint;
    }
    GatewayException refusal =
        endpoint == null
            ? new GatewayException(
                ErrorCode.UNDEFINED_DATABASE, "database \"" + name + "\" does not exist")
            : new GatewayException(
                ErrorCode.INSUFFICIENT_PRIVILEGE,
                "user \"" + identity.user() + "\" may not use endpoint \"" + name + "\"");
    throw refusal.withHint(
        "Give one of your endpoints as the database name: %s."
            .formatted(String.join(", ", identity.endpoints())));
  }
}
