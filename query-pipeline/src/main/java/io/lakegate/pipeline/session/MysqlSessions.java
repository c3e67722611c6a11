package io.lakegate.pipeline.session;

import io.lakegate.api.access.Access;
import io.lakegate.api.access.Identity;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.MysqlService;
import io.lakegate.api.session.MysqlSession;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.pipeline.catalog.MysqlFacts;
import io.lakegate.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Opens the sessions of MySQL clients, and lets them see and stop each other. Thread-safe. */
public final class MysqlSessions implements MysqlService {
  private final SessionService sessions;
  private final MysqlVariableCatalog variables;
  private final Clock clock;
  private final Instant started;
  private final Map<Long, MysqlGatewaySession> open = new ConcurrentHashMap<>();

  public MysqlSessions(SessionService sessions, Access access) {
    this.sessions = sessions;
    this.variables =
        new MysqlVariableCatalog(
            sessions.shared().release(), access.limits(), access.tls() != null);
    this.clock = sessions.shared().clock();
    this.started = clock.instant();
  }

  @Override
  public String serverVersion() {
    return variables.version();
  }

  @Override
  public MysqlSession open(SessionRequest request, Link link) {
    Identity identity = request.identity();
    if (request.endpoint() != null && !identity.endpoints().contains(request.endpoint())) {
      throw new GatewayException(
              ErrorCode.INVALID_AUTHORIZATION,
              "Access denied for user '%s' to endpoint '%s'"
                  .formatted(identity.user(), request.endpoint()))
          .withHint(
              "Log in as user#endpoint, with one of yours: %s."
                  .formatted(String.join(", ", identity.endpoints())));
    }
    Map<String, String> settings = new HashMap<>(request.settings());
    settings.put(SettingCatalog.SEARCH_PATH, "");
    Admission admission =
        sessions.admit(
            new SessionRequest(
                identity, request.endpoint(), request.protocol(), request.dialect(), settings));
    // MySQL's drivers splice values into the text with backslashes, which an engine may misread.
    if (admission.endpoint().policy().nativeSql()) {
      throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "Endpoint '"
                  + admission.endpoint().name()
                  + "' takes native SQL, which MySQL drivers do not quote safely")
          .withHint(
              "Connect to it by the Postgres protocol, or log in as user#endpoint with another.");
    }
    MysqlGatewaySession session = new MysqlGatewaySession(admission, link, this);
    open.put(link.id(), session);
    return session;
  }

  MysqlVariableCatalog variables() {
    return variables;
  }

  void closed(long id) {
    open.remove(id);
  }

  /** An admin's are all connections; anyone else's are their own. */
  private static boolean mayManage(Identity asker, MysqlGatewaySession session) {
    return asker.isAdmin() || asker.user().equals(session.identity().user());
  }

  List<MysqlFacts.Connection> connections(Identity asker) {
    return open.values().stream()
        .filter(each -> mayManage(asker, each))
        .map(each -> each.activity(asker))
        .toList();
  }

  void kill(Identity asker, Statement.Kill kill) {
    MysqlGatewaySession target = open.get(kill.id());
    if (target == null) {
      throw new GatewayException(ErrorCode.UNDEFINED_CONNECTION, "Unknown thread id: " + kill.id());
    } else if (!mayManage(asker, target)) {
      throw new GatewayException(
          ErrorCode.INSUFFICIENT_PRIVILEGE, "You are not owner of thread " + kill.id());
    }
    (kill.queryOnly() ? target.link().cancel() : target.link().disconnect()).run();
  }

  Map<String, String> status() {
    return Map.of(
        "Uptime", String.valueOf(Duration.between(started, clock.instant()).toSeconds()),
        "Threads_connected", String.valueOf(open.size()),
        "Threads_running",
            String.valueOf(open.values().stream().filter(MysqlGatewaySession::isBusy).count()));
  }
}
