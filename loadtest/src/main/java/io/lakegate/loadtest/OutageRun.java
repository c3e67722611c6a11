package io.lakegate.loadtest;

import io.lakegate.lake.catalog.RoutingFileIO;
import io.lakegate.loadtest.Relay.Fault;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.iceberg.jdbc.JdbcCatalog;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Puts a relay before each service that a gateway depends on, and spoils one at a time. The gateway
 * keeps its default timeouts, so the run takes some minutes.
 */
@Command(
    name = "outage",
    description = "A slow, failing or vanished S3, catalog and state database.")
final class OutageRun implements Callable<Integer> {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final int FLAKY_ROUNDS = 10;

  /** Storage or catalog failed; state database unavailable; outcome of a commit unknown. */
  private static final Set<String> CLEAR_ERRORS = Set.of("58030", "58L01", "40003");

  private enum Service {
    S3,
    CATALOG,
    STATE
  }

  @Option(names = "--minio", required = true, description = "The port of `.ci/service minio`")
  private int minio;

  @Option(
      names = "--postgres",
      required = true,
      description = "The port of a PostgreSQL on loopback that trusts the user postgres")
  private int postgres;

  @Option(names = "--services", split = ",", description = "Default: ${DEFAULT-VALUE}")
  private Set<Service> services = EnumSet.allOf(Service.class);

  private interface Step {
    void run() throws SQLException;
  }

  @Override
  public Integer call() throws Exception {
    String database = "outage_" + UUID.randomUUID().toString().replace("-", "");
    try (Connection server = DriverManager.getConnection(url(postgres, "postgres"))) {
      Ledger.execute(server, "CREATE DATABASE " + database);
      try {
        run(database);
      } finally {
        Ledger.execute(server, "DROP DATABASE " + database + " WITH (FORCE)");
      }
    }
    System.out.println("Every error was clear and in time, nothing was lost, and service resumed");
    return 0;
  }

  private void run(String database) throws Exception {
    try (ScratchFolder folder = ScratchFolder.create();
        Relay s3 = new Relay(minio);
        Relay catalog = new Relay(postgres);
        Relay state = new Relay(postgres);
        GatewayProcess gateway =
            GatewayProcess.start(
                folder.path(), 256, config(database, s3, catalog, state), List.of());
        Connection connection = gateway.connect("Postgres")) {
      connection.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
      Ledger.execute(connection, "CREATE SCHEMA public");
      Ledger ledger = new Ledger(connection);
      Map<String, Step> steps =
          new TreeMap<>(
              Map.of(
                  "insert", () -> ledger.insert(connection),
                  "read", () -> ledger.check(connection),
                  "rewrite", () -> Ledger.execute(connection, Ledger.REWRITE)));
      for (Service service : services) {
        Relay relay =
            switch (service) {
              case S3 -> s3;
              case CATALOG -> catalog;
              case STATE -> state;
            };
        for (Fault fault : EnumSet.complementOf(EnumSet.of(Fault.NONE))) {
          // Leaves files that no cache holds yet.
          ledger.insert(connection);
          relay.set(fault);
          for (int round = 0; round < (fault == Fault.FLAKY ? FLAKY_ROUNDS : 1); round++) {
            steps.forEach((name, step) -> attempt(service + " " + fault + " " + name, step));
          }
          relay.set(Fault.NONE);
          Instant mended = Instant.now();
          for (Step step : steps.values()) {
            awaitSuccess(step, mended.plus(PATIENCE));
          }
          report(service + " " + fault + " over", mended, "all three work again");
          checkDirectly(database, ledger);
        }
      }
    }
  }

  private static void attempt(String name, Step step) {
    Instant start = Instant.now();
    try {
      step.run();
      report(name, start, "done");
    } catch (SQLException e) {
      String message = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      report(name, start, e.getSQLState() + " " + message);
      Expect.that(CLEAR_ERRORS.contains(e.getSQLState()), "no clear error in time");
    }
  }

  private static void awaitSuccess(Step step, Instant deadline) throws InterruptedException {
    while (true) {
      try {
        step.run();
        return;
      } catch (SQLException e) {
        Expect.that(Instant.now().isBefore(deadline), "service did not resume: %s", e);
        Thread.sleep(500);
      }
    }
  }

  private static void report(String what, Instant start, String outcome) {
    System.out.printf(
        "%-24s %5.1f s  %s%n",
        what, (double) Duration.between(start, Instant.now()).toMillis() / 1000, outcome);
  }

  private void checkDirectly(String database, Ledger ledger) throws IOException {
    Map<String, String> properties = new HashMap<>(catalogProperties(database, minio, postgres));
    properties.put("io-impl", RoutingFileIO.class.getName());
    try (JdbcCatalog catalog = new JdbcCatalog()) {
      catalog.initialize("lake", properties);
      ledger.check(catalog.loadTable(Ledger.TABLE));
    }
  }

  private static String config(String database, Relay s3, Relay catalog, Relay state) {
    return """
        state: {url: "jdbc:postgresql://127.0.0.1:%d/%s", user: postgres}
        catalogs: {lake: {type: jdbc, properties: {%s}}}
        """
        .formatted(
            state.port(),
            database,
            catalogProperties(database, s3.port(), catalog.port()).entrySet().stream()
                .map(entry -> entry.getKey() + ": \"" + entry.getValue() + "\"")
                .collect(Collectors.joining(", ")));
  }

  private static Map<String, String> catalogProperties(String database, int s3, int catalog) {
    return Map.of(
        "uri", url(catalog, database),
        "warehouse", "s3://lake/" + database,
        "s3.endpoint", "http://127.0.0.1:" + s3,
        "s3.path-style-access", "true",
        "s3.access-key-id", "lakegate",
        "s3.secret-access-key", "lakegate-secret",
        "client.region", "us-east-1");
  }

  private static String url(int port, String database) {
    return "jdbc:postgresql://127.0.0.1:%d/%s?user=postgres".formatted(port, database);
  }
}
