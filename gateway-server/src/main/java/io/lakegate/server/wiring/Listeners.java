package io.lakegate.server.wiring;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.access.Access;
import io.lakegate.pipeline.session.MysqlSessions;
import io.lakegate.pipeline.session.PassThroughs;
import io.lakegate.pipeline.session.SessionService;
import io.lakegate.pipeline.session.TrinoSessions;
import io.lakegate.server.Release;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.http.AdminServer;
import io.lakegate.server.offload.Offloading;
import io.lakegate.wire.flight.FlightSqlServer;
import io.lakegate.wire.mysql.MysqlServer;
import io.lakegate.wire.postgres.PostgresServer;
import io.lakegate.wire.trino.LocalStatements;
import io.lakegate.wire.trino.TrinoServer;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.time.Clock;
import java.util.function.Function;

/** The open ports, and the URLs that lead to them. */
final class Listeners {
  final PostgresServer postgres;
  final MysqlServer mysql;
  final FlightSqlServer flight;
  final TrinoServer trino;

  private final AdminServer admin;
  private final boolean tls;
  private final String host;
  private final Lifecycle parts;

  Listeners(
      GatewayConfig.Listen listen,
      SessionService sessions,
      Offloading offloading,
      Access access,
      Function<InetSocketAddress, AdminServer> adminServer,
      Lifecycle parts,
      Clock clock) {
    this.host = listen.host();
    this.tls = access.tls() != null;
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
    TrinoSessions trinoSessions = new TrinoSessions(sessions);
    LocalStatements local = parts.own(new LocalStatements(trinoSessions, access.limits(), clock));
    Offloading.Dispatcher statements =
        parts.own(offloading.before(local, trinoSessions, new PassThroughs(sessions)));
    trino =
        open(
            "trino",
            listen.trino(),
            at -> TrinoServer.start(at, statements, sessions::receive, access, clock));
    admin = open("admin", listen.admin(), adminServer);
  }

  String jdbcUrl(String endpoint) {
    return "jdbc:postgresql://%s/%s"
        .formatted(Ports.authority(host, postgres.port()), URLEncoder.encode(endpoint, UTF_8));
  }

  String mysqlUrl() {
    return "jdbc:mysql://" + Ports.authority(host, mysql.port()) + "/";
  }

  String flightUrl(String endpoint) {
    return "jdbc:arrow-flight-sql://%s/?useEncryption=%s&endpoint=%s"
        .formatted(Ports.authority(host, flight.port()), tls, URLEncoder.encode(endpoint, UTF_8));
  }

  String trinoUrl() {
    return httpUrl(trino.port());
  }

  String adminUrl() {
    return httpUrl(admin.port());
  }

  private String httpUrl(int port) {
    return (tls ? "https://" : "http://") + Ports.authority(host, port);
  }

  /** The key is the port's in the {@code listen} section. */
  private <T extends AutoCloseable> T open(
      String key, int port, Function<InetSocketAddress, T> server) {
    return parts.own(Ports.bind(host, port, key, server));
  }
}
