package io.lakegate.pipeline.session;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.access.Identity;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.QuerySession;
import io.lakegate.pipeline.PassedStatement;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.pipeline.endpoint.Gate;
import io.lakegate.pipeline.endpoint.PooledEngine;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The sessions and statements of endpoints that have a {@link PassThrough}. Thread-safe. */
public final class PassThroughs {
  private final SessionService sessions;
  private final SessionService.Shared shared;

  public PassThroughs(SessionService sessions) {
    this.sessions = sessions;
    this.shared = sessions.shared();
  }

  /** The endpoint that a Trino client asks for, whether or not it passes statements through. */
  public Endpoint endpointFor(Identity identity, @Nullable String requested) {
    return sessions.endpointFor(identity, requested, ClientDialect.TRINO);
  }

  /** Puts a gate before a session that has just been opened. */
  public static void guard(QuerySession session, Gate gate) {
    ((GatewaySession) session).standBehind(gate);
  }

  /** As {@link Gates#passThrough}, under the endpoint's time limit and the drain. */
  public Passage begin(
      Identity identity,
      Endpoint endpoint,
      Caller caller,
      String sql,
      @Nullable QueryFacts facts,
      String why) {
    shared.drain().refuseIfBegun();
    PooledEngine cluster = requireNonNull(endpoint.passThrough()).engine();
    if (cluster.tracker().status().draining()) {
      throw new GatewayException(
          ErrorCode.ENGINE_UNAVAILABLE, "engine \"" + cluster.name() + "\" is drained");
    }
    return new Passage(
        identity,
        endpoint,
        shared
            .pipeline()
            .gates()
            .passThrough(endpoint, caller, identity.groups(), sql, facts, why));
  }

  /** One statement on its way through. */
  public final class Passage implements AutoCloseable {
    private final Identity identity;
    private final String endpoint;
    private final PassedStatement statement;
    private final RunningStatement limit;

    private Passage(Identity identity, Endpoint endpoint, PassedStatement statement) {
      this.identity = identity;
      this.endpoint = endpoint.name();
      this.statement = statement;
      this.limit =
          new RunningStatement(
              statement.cancellation(), shared.timer(), endpoint.policy().timeoutMillis(0));
      shared.drain().add(this);
    }

    public PassedStatement statement() {
      return statement;
    }

    /** Fetches more of the answer on the clock, unless the user has lost the right to it. */
    public <T> T work(Supplier<T> fetch) {
      Endpoint newest = shared.endpoints().byName().get(endpoint);
      if (newest == null
          || !sessions.authenticator().isCurrent(identity)
          || !newest.guards().of(identity.user(), identity.groups()).isEmpty()) {
        throw new GatewayException(
                ErrorCode.INSUFFICIENT_PRIVILEGE,
                "the user's rights have changed since this statement began")
            .withHint("Run it again.");
      }
      return limit.work(fetch);
    }

    @Override
    public void close() {
      shared.drain().remove(this);
    }
  }
}
