package io.lakegate.server.session;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QueryService;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.ScramVerifier;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.server.pipeline.Endpoint;
import io.lakegate.server.pipeline.QueryPipeline;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Where every protocol checks a login and gets its session. */
public final class SessionService implements QueryService {
  private final Map<String, Account> accounts;
  private final Map<String, Endpoint> endpoints;
  private final Shared shared;

  /**
   * What all sessions have in common.
   *
   * @param timer fires statement timeouts
   * @param release Lakegate's version
   */
  public record Shared(
      QueryPipeline pipeline,
      BufferAllocator allocator,
      ScheduledExecutorService timer,
      Clock clock,
      String release) {}

  public SessionService(List<Account> accounts, List<Endpoint> endpoints, Shared shared) {
    this.accounts = accounts.stream().collect(Collectors.toMap(Account::name, each -> each));
    this.endpoints = endpoints.stream().collect(Collectors.toMap(Endpoint::name, each -> each));
    this.shared = shared;
  }

  @Override
  public Optional<ScramVerifier> verifier(String user) {
    return Optional.ofNullable(accounts.get(user)).map(Account::verifier);
  }

  @Override
  public QuerySession open(SessionRequest request) {
    Account account = accounts.get(request.user());
    if (account == null) {
      throw new GatewayException(
          ErrorCode.INVALID_AUTHORIZATION, "there is no user \"" + request.user() + "\"");
    }
    Endpoint endpoint = endpointFor(account, request.endpoint());
    SettingCatalog catalog =
        new SettingCatalog(account.name(), account.admin(), endpoint.engineNames());
    Settings settings = new Settings(catalog, request.settings());
    return new GatewaySession(account, endpoint, request.protocol(), settings, shared);
  }

  private Endpoint endpointFor(Account account, @Nullable String requested) {
    // Postgres clients that are given no database name send the user's name as one.
    boolean unnamed =
        requested == null
            || (requested.equals(account.name()) && !endpoints.containsKey(requested));
    String name = unnamed ? account.endpoints().get(0) : requireNonNull(requested);
    Endpoint endpoint = endpoints.get(name);
    if (endpoint != null && account.endpoints().contains(name)) {
      return endpoint;
    }
    GatewayException refusal =
        endpoint == null
            ? new GatewayException(
                ErrorCode.UNDEFINED_DATABASE, "database \"" + name + "\" does not exist")
            : new GatewayException(
                ErrorCode.INSUFFICIENT_PRIVILEGE,
                "user \"" + account.name() + "\" may not use endpoint \"" + name + "\"");
    throw refusal.withHint(
        "Give one of your endpoints as the database name: %s."
            .formatted(String.join(", ", account.endpoints())));
  }
}
