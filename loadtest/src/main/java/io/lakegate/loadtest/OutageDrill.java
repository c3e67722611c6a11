package io.lakegate.loadtest;

import io.lakegate.loadtest.Relay.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Catalog;

/** Works on a {@link Ledger} through each of a relay's faults, and checks it after each. */
final class OutageDrill implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** A commit that times out, and then the look at whether it landed. */
  private static final Duration LATEST_ERROR = Duration.ofSeconds(45);

  private static final Duration LATEST_CANCEL = Duration.ofSeconds(5);
  private static final int FLAKY_ROUNDS = 10;

  /** Storage or catalog failed; state database unavailable; outcome of a commit unknown. */
  private static final Set<String> LAKE_ERRORS = Set.of("58030", "58L01", "40003");

  /** The engine is lost, known to be down, or was lost with a change in its hands. */
  private static final Set<String> ENGINE_ERRORS = Set.of("58000", "40003", "40001");

  private interface Work {
    void run() throws SQLException;
  }

  private record Step(String name, Set<String> errors, Duration latestError, Work work) {}

  private final String service;
  private final GatewayProcess gateway;
  private final Relay relay;
  private final Catalog direct;
  private final Path folder;
  private final List<Connection> connections = new ArrayList<>();
  private final Connection writer;
  private final Ledger ledger;
  private final List<Step> steps = new ArrayList<>();
  private final List<Work> afterwards = new ArrayList<>();

  /**
   * Creates the table.
   *
   * @param direct the gateway's catalog, past the relay
   * @param folder holds the gateway's data directory
   */
  OutageDrill(String service, GatewayProcess gateway, Relay relay, Catalog direct, Path folder)
      throws SQLException {
    this.service = service;
    this.gateway = gateway;
    this.relay = relay;
    this.direct = direct;
    this.folder = folder;
    writer = connect("CREATE SCHEMA public");
    ledger = new Ledger(writer);
    Connection hasty = connect("SET statement_timeout = '2s'");
    steps.add(
        new Step("2 s read", Set.of("57014", "58030"), LATEST_CANCEL, () -> ledger.check(hasty)));
    steps.add(new Step("read", LAKE_ERRORS, LATEST_ERROR, () -> ledger.check(writer)));
    steps.add(new Step("insert", LAKE_ERRORS, LATEST_ERROR, () -> ledger.insert(writer)));
    steps.add(
        new Step(
            "rewrite", LAKE_ERRORS, LATEST_ERROR, () -> Ledger.execute(writer, Ledger.REWRITE)));
  }

  private Connection connect(String first) throws SQLException {
    Connection connection = gateway.connect("Postgres");
    connections.add(connection);
    connection.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
    Ledger.execute(connection, "SET lakegate.cache = off");
    Ledger.execute(connection, first);
    return connection;
  }

  /** Adds work for a remote engine that the gateway prefers, and must go back to. */
  void alsoOn(String engine) throws SQLException {
    Connection pinned = connect("SET lakegate.engine = '" + engine + "'");
    String update = "UPDATE public.ledger SET note = note WHERE batch = 1";
    // First, while the gateway has yet to find out that the engine is down.
    steps.add(
        0, new Step("update", ENGINE_ERRORS, LATEST_ERROR, () -> Ledger.execute(pinned, update)));
    steps.add(new Step("pinned read", ENGINE_ERRORS, LATEST_ERROR, () -> ledger.check(pinned)));
    afterwards.add(() -> requireReadOn(engine));
  }

  private void requireReadOn(String engine) throws SQLException {
    String marker = "run_" + System.nanoTime();
    Ledger.execute(writer, "SELECT max(line) AS " + marker + " FROM public.ledger");
    try (Statement statement = writer.createStatement();
        ResultSet found =
            statement.executeQuery(
                "SELECT 1 FROM system.queries WHERE engine = '%s' AND sql LIKE '%%%s%%'"
                    .formatted(engine, marker))) {
      if (!found.next()) {
        throw new SQLException("reads have not gone back to " + engine);
      }
    }
  }

  void run() throws SQLException, IOException, InterruptedException {
    ledger.insert(writer);
    awaitService(service);
    for (Fault fault : EnumSet.complementOf(EnumSet.of(Fault.NONE))) {
      // Leaves files that no cache holds yet.
      ledger.insert(writer);
      relay.set(fault);
      for (int round = 0; round < (fault == Fault.FLAKY ? FLAKY_ROUNDS : 1); round++) {
        steps.forEach(step -> attempt(fault, step));
      }
      relay.set(Fault.NONE);
      awaitService(service + " after " + fault);
      ledger.check(direct.loadTable(Ledger.TABLE));
    }
    try (Stream<Path> files = Files.walk(folder)) {
      List<Path> left =
          files
              .filter(Files::isRegularFile)
              .filter(file -> folder.relativize(file).toString().matches(".*(spill/.*|\\.partial)"))
              .toList();
      Expect.that(left.isEmpty(), "temporary files are left: %s", left);
    }
  }

  private void attempt(Fault fault, Step step) {
    String name = service + " " + fault + " " + step.name();
    Instant start = Instant.now();
    try {
      step.work().run();
      report(name, start, "done");
    } catch (SQLException e) {
      String message = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      report(name, start, e.getSQLState() + " " + message);
      Expect.that(step.errors().contains(String.valueOf(e.getSQLState())), "no clear error");
      Expect.that(Instant.now().isBefore(start.plus(step.latestError())), "the error came late");
    }
  }

  private void awaitService(String name) throws InterruptedException {
    Instant start = Instant.now();
    for (Work work : Stream.concat(steps.stream().map(Step::work), afterwards.stream()).toList()) {
      awaitSuccess(work, start.plus(PATIENCE));
    }
    report(name, start, "all work");
  }

  private static void awaitSuccess(Work work, Instant deadline) throws InterruptedException {
    while (true) {
      try {
        work.run();
        return;
      } catch (SQLException e) {
        Expect.that(Instant.now().isBefore(deadline), "service did not resume: %s", e);
        Thread.sleep(500);
      }
    }
  }

  private static void report(String what, Instant start, String outcome) {
    System.out.printf(
        "%-32s %5.1f s  %s%n",
        what, (double) Duration.between(start, Instant.now()).toMillis() / 1000, outcome);
  }

  @Override
  public void close() throws SQLException {
    for (Connection connection : connections) {
      connection.close();
    }
  }
}
