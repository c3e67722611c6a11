package io.lakegate.server;

import io.lakegate.api.access.Access;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.session.MysqlSessions;
import io.lakegate.server.session.SessionService;
import io.lakegate.wire.flight.FlightSqlServer;
import io.lakegate.wire.mysql.MysqlServer;
import io.lakegate.wire.postgres.PostgresServer;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.function.Function;

/** The open ports of the wire protocols. */
final class Listeners {
  final PostgresServer postgres;
  final MysqlServer mysql;
  final FlightSqlServer flight;

  private final String host;
  private final Lifecycle parts;

  Listeners(
      GatewayConfig.Listen listen,
      SessionService sessions,
      Access access,
      Lifecycle parts,
      Clock clock) {
    this.host = listen.host();
    this.parts = parts;
    MysqlSessions mysqlSessions = new MysqlSessions(sessions, access);
    postgres =
        open("postgres", listen.postgres(), at -> PostgresServer.start(at, sessions, access));
    mysql = open("mysql", listen.mysql(), at -> MysqlServer.start(at, mysqlSessions, access));
    flight =
        open(
            "flight",
            listen.flight(),
            at -> FlightSqlServer.start(at, sessions, access, Release.VERSION, clock));
  }

  /** The key is the port's in the {@code listen} section. */
  <T extends AutoCloseable> T open(String key, int port, Function<InetSocketAddress, T> server) {
    return parts.own(Ports.bind(host, port, key, server));
  }
}
