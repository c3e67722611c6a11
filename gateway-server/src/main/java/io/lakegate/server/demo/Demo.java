package io.lakegate.server.demo;

import com.google.errorprone.annotations.FormatMethod;
import io.lakegate.api.query.Amounts;
import io.lakegate.server.AdminPassword;
import io.lakegate.server.StartupException;
import io.lakegate.server.config.ConfigFile;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.wiring.Gateway;
import io.lakegate.server.wiring.Ports;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.TpchTable;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The whole loop on a TPC-H lake: slow lookups, the agent's re-sort, and the same lookups again.
 */
public final class Demo implements AutoCloseable {
  public static final double DEFAULT_SCALE = 0.5;

  private static final String USER = "demo";
  private static final String ENDPOINT = "lakegate";
  private static final String TABLE = "lineitem";
  private static final int FILES = 300;
  private static final int LOOKUPS = 50;
  private static final int WARM_UP_LOOKUPS = 2000;
  private static final Duration PATIENCE = Duration.ofHours(1);

  /** The agent waits for as many reads as are timed, so that its work cannot slow them. */
  private static final String CONFIG =
      """
      data-dir: .
      listen: {postgres: %s, mysql: %s, flight: %s, trino: %s, admin: %s}
      tls: {certificate: %s, key: %s, required: false}
      users:
        demo: {password: "%s", admin: true}
        agent: {token: "%s", endpoints: [agents]}
      endpoints:
        lakegate: {}
        agents:
          guards:
            read-only: true
            max-scan: 10 GB
            masks: [{column: "*_phone", with: last4}, {column: "*_address", with: redact}]
            approval: {scan-above: 50 MB}
      maintenance:
        mode: adaptive
        interval: 1s
        quiet-for: 0s
        policies: {"*": {min-reads: %s, compact-cold: false, statistics: false}}
      """;

  private final Path folder;
  private final DemoDirectory directory;
  private final double scale;
  private final PrintWriter out;
  private final String password = AdminPassword.generate();
  private final String agentToken = AdminPassword.generate();
  private final DemoCertificate tls;
  private final Gateway gateway;

  /**
   * Starts the gateway.
   *
   * @param requestedScale null for that of the lake in the folder, or else the default
   */
  public Demo(Path folder, @Nullable Double requestedScale, PrintWriter out) {
    this.folder = folder.toAbsolutePath().normalize();
    this.out = out;
    this.directory = new DemoDirectory(this.folder);
    this.scale =
        directory.finishedScale().orElse(Objects.requireNonNullElse(requestedScale, DEFAULT_SCALE));
    if (requestedScale != null && requestedScale != scale) {
      throw new StartupException(
          "%s holds a lake of scale %s; give --data-dir a new folder for another scale"
              .formatted(this.folder, scale));
    }
    directory.claim();
    this.tls = DemoCertificate.in(this.folder);
    GatewayConfig.Listen usual = GatewayConfig.Listen.DEFAULT;
    String yaml =
        CONFIG.formatted(
            Ports.preferring(usual.host(), usual.postgres()),
            Ports.preferring(usual.host(), usual.mysql()),
            Ports.preferring(usual.host(), usual.flight()),
            Ports.preferring(usual.host(), usual.trino()),
            Ports.preferring(usual.host(), usual.admin()),
            tls.certificate().getFileName(),
            tls.key().getFileName(),
            password,
            agentToken,
            LOOKUPS);
    this.gateway = Gateway.start(ConfigFile.parse(yaml, this.folder).config());
  }

  public void run() throws SQLException, InterruptedException {
    try (Connection connection =
        DriverManager.getConnection(
            gateway.jdbcUrl(ENDPOINT) + "?sslmode=disable", USER, password)) {
      if (directory.finishedScale().isPresent()) {
        say("Using the TPC-H lake of scale %s that an earlier run made in %s", scale, folder);
        Resort.find(connection, TABLE, Instant.EPOCH).ifPresent(this::describe);
        say("To watch that again, give --data-dir a new folder.");
      } else {
        load();
        compare(connection);
        directory.finish(scale);
      }
    }
    invite();
  }

  private void load() {
    say("Writing TPC-H at scale %s to %s", scale, folder);
    // Left by a run that was stopped early, before it showed anyone a password.
    gateway
        .lakehouse()
        .dropTables(
            TpchTable.getTables().stream().map(t -> TpchLoader.name(t.getTableName())).toList(),
            true);
    try (TpchLoader loader = new TpchLoader(gateway.lakehouse(), folder, scale)) {
      loader.loadOtherTables();
      say("  customer, orders, part, partsupp, supplier, nation, region");
      loader.loadLineItems(
          FILES,
          done -> {
            if (done % (FILES / 5) == 0) {
              say("  lineitem, one small file a commit: %d of %d", done, FILES);
            }
          });
    }
  }

  private void compare(Connection connection) throws SQLException, InterruptedException {
    Lookups lookups =
        Lookups.ofLineItems(
            "tpch." + TABLE, "l_partkey", Math.round(PartGenerator.SCALE_BASE * scale));
    say("%nRunning %d lookups through the Postgres protocol:%n  %s", LOOKUPS, lookups.sql());
    Instant start = Instant.now();
    Lookups.WARM_UP.run(connection, WARM_UP_LOOKUPS);
    Lookups.Run before = lookups.run(connection, LOOKUPS);

    say("%nEach took %.1f ms. Waiting for the agent to notice...", before.medianMillis());
    describe(Resort.await(connection, TABLE, start, PATIENCE));

    Lookups.Run after = lookups.run(connection, LOOKUPS);
    if (!after.answers().equals(before.answers())) {
      throw new IllegalStateException("the lookups gave other rows after the re-sort");
    }
    say(
        """

        The same lookups again gave the same answers, %.1f times as fast:

          per lookup           before      after
          files            %10.1f %10.1f
          bytes to read    %10s %10s
          median latency   %7.1f ms %7.1f ms""",
        before.medianMillis() / after.medianMillis(),
        before.files(),
        after.files(),
        Amounts.size(before.bytes()),
        Amounts.size(after.bytes()),
        before.medianMillis(),
        after.medianMillis());
  }

  private void describe(Resort resort) {
    say(
        "The agent sorted tpch.%s by %s in %.1f s: %d files became %d. Its reason:%n  %s",
        TABLE,
        resort.sortKey(),
        resort.seconds(),
        resort.filesBefore(),
        resort.filesAfter(),
        resort.reason());
  }

  /** Only Trino's clients are sent to TLS. A browser would warn of the certificate. */
  private void invite() {
    String adminUrl = gateway.adminUrl().replace("https:", "http:");
    say(
        "%nOpen the console at %s/ and log in as %s, with the password %s",
        adminUrl, USER, password);
    say(
        """

        Connect with psql, mysql or trino, or with any JDBC tool (the password is new in each run):
          psql "postgresql://%1$s:%2$s@127.0.0.1:%3$s/%4$s"
          mysql -h 127.0.0.1 -P %7$s -u %1$s --password=%2$s
          TRINO_PASSWORD=%2$s trino --server %8$s --truststore-path '%9$s' --user %1$s --password
          %5$s?user=%1$s&password=%2$s
          %6$s&user=%1$s&password=%2$s

        Then try:
          EXPLAIN ROUTE SELECT * FROM tpch.lineitem WHERE l_partkey = 42;
          SELECT record_count, file_size_in_bytes FROM tpch.lineitem.files;
          SELECT table_name, sort_key, reason FROM system.maintenance_events WHERE sort_key <> '';
        """,
        USER,
        password,
        gateway.postgresPort(),
        ENDPOINT,
        gateway.jdbcUrl(ENDPOINT),
        gateway.flightUrl(ENDPOINT).replace("useEncryption=true", "useEncryption=false"),
        gateway.mysqlPort(),
        gateway.trinoUrl(),
        tls.certificate().toString().replace("'", "'\\''"));
    say(
        """
        For an AI agent, give its MCP client this. It can only read, phones and addresses are masked,
        and a scan above 50 MB waits for you, in the console or in "lakegate approvals --user demo":
          {"mcpServers": {"lakegate": {"type": "http", "url": "%s/mcp/agents",
            "headers": {"Authorization": "Bearer %s"}}}}

        Serving until Ctrl-C.""",
        adminUrl, agentToken);
  }

  @FormatMethod
  private void say(String format, Object... arguments) {
    out.println(String.format(Locale.ROOT, format, arguments));
    out.flush();
  }

  @Override
  public void close() {
    gateway.close();
  }
}
