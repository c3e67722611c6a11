package io.lakegate.loadtest;

import static io.lakegate.loadtest.LimitCases.list;
import static java.util.Objects.requireNonNullElse;

import com.mysql.cj.MysqlConnection;
import com.mysql.cj.conf.PropertyKey;
import io.lakegate.loadtest.LimitCases.Oversized;
import io.lakegate.loadtest.LimitCases.Runaway;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Sends a gateway with a small heap large input, too large input, and queries that run away. */
@Command(name = "limits", description = "Large input, input past the limits, and runaway queries.")
final class LimitsRun implements Callable<Integer> {

  private static final int SMALL_ENGINE_MEGABYTES = 512;

  /** The crowds get more, since DuckDB needs 900 MB to read the widest table at all. */
  private static final int ENGINE_MEGABYTES = 2048;

  private static final int LATE_SECONDS = 2;

  private static final int TRIES = 3;
  private static final int CANCEL_SECONDS = 5;
  private static final int PATIENCE_MILLIS = 60_000;

  /** By SQLSTATE, or by MySQL's number: a limit, a resource that ran out, or a cancellation. */
  private static final Set<String> CLEAR_ERRORS =
      Set.of(
          "54000", "54001", "53100", "53200", "57014", "42P02", "1226", "1153", "1436", "1021",
          "1041", "1317");

  @Option(
      names = "--seconds",
      description = "The time that a refusal may take. Default: ${DEFAULT-VALUE}")
  private double refusalSeconds = 1;

  @Option(names = "--only", description = "Runs the cases whose names match this pattern")
  private String only = ".*";

  private final List<String> broken = new ArrayList<>();

  private record Outcome(String code, String text, double seconds) {
    boolean isClearError() {
      return CLEAR_ERRORS.contains(code);
    }
  }

  @Override
  public Integer call() throws Exception {
    try (Trial trial = new Trial(SMALL_ENGINE_MEGABYTES)) {
      for (String protocol : LimitCases.PROTOCOLS) {
        if ("large input".matches(only)) {
          largeInput(trial.gateway(), protocol);
        }
        oversizedInput(trial.gateway(), protocol);
      }
      runAway(LimitCases.RUNAWAYS, trial);
    }
    try (Trial trial = new Trial(ENGINE_MEGABYTES)) {
      runAway(LimitCases.LARGE_VALUES, trial);
      for (Map.Entry<String, Crowds.Crowd> crowd : new Crowds(trial.gateway()).all()) {
        check(crowd.getKey(), crowd.getValue(), trial);
      }
    }
    Expect.that(broken.isEmpty(), "broken: %s", broken);
    System.out.println(
        "Large input worked, the rest ended clearly, and the gateway kept answering");
    return 0;
  }

  private void runAway(List<Runaway> runaways, Trial trial) throws Exception {
    for (Runaway runaway : runaways) {
      check(runaway.name(), () -> runAway(runaway, trial.gateway()), trial);
    }
  }

  private void check(String name, Crowds.Crowd load, Trial trial) throws Exception {
    if (name.matches(only) && !trial.withstands(name, load)) {
      broken.add(name);
    }
  }

  private void largeInput(GatewayProcess gateway, String protocol) throws SQLException {
    String inList = "SELECT count(*) FROM t WHERE id IN (" + list(100_000, i -> "" + 2 * i) + ")";
    Outcome counted = run(gateway, protocol, inList);
    report(protocol, "100,000 values in a list", counted, counted.text().equals("100000"));
    Outcome wide = run(gateway, protocol, "SELECT * FROM wide WHERE c1000 = 1000");
    report(protocol, "1,000 columns", wide, wide.text().equals(list(1000, i -> "" + i)));
    Outcome text =
        run(gateway, protocol, "SELECT count(*) FROM t WHERE s = '" + "x".repeat(33_000_000) + "'");
    report(protocol, "the longest SQL text", text, text.text().equals("0"));
  }

  private void oversizedInput(GatewayProcess gateway, String protocol) throws SQLException {
    for (Oversized input : LimitCases.OVERSIZED) {
      for (int size : List.of(input.just(), input.far())) {
        if (input.protocols().contains(protocol) && input.limit().matches(only)) {
          String sql = input.sql().apply(size);
          Outcome outcome = run(gateway, protocol, sql);
          // The first tries also pay for compiling the gateway's code.
          for (int tries = 1; tries < TRIES && outcome.seconds() > refusalSeconds; tries++) {
            outcome = run(gateway, protocol, sql);
          }
          report(
              protocol,
              "%s: %,d".formatted(input.limit(), size),
              outcome,
              outcome.isClearError() && outcome.seconds() <= refusalSeconds);
        }
      }
    }
  }

  private static String runAway(Runaway runaway, GatewayProcess gateway) throws SQLException {
    try (Connection connection = connect(gateway, runaway.protocol())) {
      // One protocol tries the gateway's timeout, and the other a client's cancel request.
      boolean timed = connection instanceof MysqlConnection;
      if (timed) {
        Ledger.execute(connection, "SET max_execution_time = " + 1000 * CANCEL_SECONDS);
      }
      Outcome outcome = run(connection, runaway.sql(), timed ? 0 : CANCEL_SECONDS);
      String text =
          "%s, %.2f s: %s %s"
              .formatted(runaway.protocol(), outcome.seconds(), outcome.code(), outcome.text());
      Expect.that(
          outcome.isClearError() && outcome.seconds() <= CANCEL_SECONDS + LATE_SECONDS, "%s", text);
      return text;
    }
  }

  private void report(String protocol, String name, Outcome outcome, boolean kept) {
    System.out.printf(
        "%-8s %-29s %5.2f s %s%s %.80s%n",
        protocol, name, outcome.seconds(), kept ? "" : "BROKEN ", outcome.code(), outcome.text());
    if (!kept) {
      broken.add(protocol + " " + name);
    }
  }

  private static Connection connect(GatewayProcess gateway, String protocol) throws SQLException {
    Connection connection = gateway.connect(protocol);
    connection.setNetworkTimeout(Runnable::run, PATIENCE_MILLIS);
    if (connection instanceof MysqlConnection mysql) {
      connection.setCatalog("public");
      // The driver has read the gateway's limit, and would refuse a longer message itself.
      mysql.getPropertySet().getIntegerProperty(PropertyKey.maxAllowedPacket).setValue(1 << 30);
    }
    return connection;
  }

  /** On a connection of its own, since MySQL's protocol ends one after a message too long. */
  private static Outcome run(GatewayProcess gateway, String protocol, String sql)
      throws SQLException {
    try (Connection connection = connect(gateway, protocol)) {
      return run(connection, sql, 0);
    }
  }

  /** Gives the first row or the error. The driver cancels after the timeout, unless that is 0. */
  private static Outcome run(Connection connection, String sql, int timeoutSeconds) {
    long start = System.nanoTime();
    String code = "";
    List<String> text = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.setQueryTimeout(timeoutSeconds);
      ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
      if (rows != null && rows.next()) {
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          text.add(rows.getString(column));
        }
      }
    } catch (SQLException e) {
      code =
          e.getErrorCode() == 0
              ? requireNonNullElse(e.getSQLState(), "none")
              : Integer.toString(e.getErrorCode());
      text.add(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
    return new Outcome(code, String.join(",", text), (double) (System.nanoTime() - start) / 1e9);
  }
}
