package io.lakegate.loadtest;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Ways for one user to take all of a gateway by many ordinary statements. Each says how it went.
 */
final class Crowds {
  private static final int REPORT_SECONDS = 20;
  private static final int CROSS_JOIN_SECONDS = 15;

  /** Other users' modest reports, each with its answer. */
  private static final Map<String, String> REPORTS =
      Map.of(
          "SELECT count(DISTINCT note) FROM orders", "1000000",
          "SELECT id FROM orders ORDER BY note, id OFFSET 999999", "40691",
          "SELECT count(*) FROM orders a JOIN orders b USING (note)", "1000000");

  private final GatewayProcess gateway;

  interface Crowd {
    String run() throws SQLException, InterruptedException, ExecutionException;
  }

  Crowds(GatewayProcess gateway) {
    this.gateway = gateway;
  }

  List<Map.Entry<String, Crowd>> all() {
    return List.of(
        Map.entry("idle cursors on wide rows", () -> cursors(8, "SELECT * FROM docs", 5000)),
        Map.entry(
            "idle cursors on sorts",
            () -> cursors(60, "SELECT * FROM orders WHERE id <= 500000 ORDER BY note", 500_000)),
        Map.entry("large inserts at once", this::inserts),
        Map.entry("cross joins at once", this::crossJoins));
  }

  /** The first few must open. Each that does must still have all its rows after the reports. */
  private String cursors(int count, String query, int rows) throws SQLException {
    try (Connection connection = gateway.connect("Postgres");
        Statement statement = connection.createStatement()) {
      List<String> open = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        try {
          statement.execute("DECLARE c" + i + " CURSOR WITH HOLD FOR " + query);
          statement.execute("FETCH 1 FROM c" + i);
          open.add("c" + i);
        } catch (SQLException e) {
          Expect.that(i >= 3 && isRefusal(e), "cursor %d: %s", i, e);
        }
      }
      String reports = reports();
      for (String cursor : open) {
        int moved = statement.executeUpdate("MOVE FORWARD ALL FROM " + cursor);
        Expect.that(moved == rows - 1, "%s had %d more rows", cursor, moved);
      }
      return open.size() + " of " + count + " opened; " + reports;
    }
  }

  private String inserts() throws SQLException, InterruptedException, ExecutionException {
    int rows = 50_000;
    String insert =
        "INSERT INTO lines VALUES "
            + LimitCases.list(rows, i -> "(%d, %d, 'note number %d')".formatted(i, i, i));
    long stored = 0;
    for (CompletableFuture<Boolean> each : atOnce(24, i -> insert, 0)) {
      stored += each.get() ? 1 : 0;
    }
    try (Connection connection = gateway.connect("Postgres")) {
      String count = first(connection, "SELECT count(*) FROM lines");
      Expect.that(stored > 0 && count.equals("" + stored * rows), "%s rows are stored", count);
    }
    return stored + " of 24 stored, and the others turned away";
  }

  private String crossJoins() throws SQLException, InterruptedException, ExecutionException {
    long start = System.nanoTime();
    List<CompletableFuture<Boolean>> joins =
        atOnce(
            32,
            i -> "SELECT count(*) FROM orders a, orders b WHERE (a.id + b.id) % 97 = " + i,
            CROSS_JOIN_SECONDS);
    TimeUnit.SECONDS.sleep(3);
    String reports = reports();
    for (CompletableFuture<Boolean> join : joins) {
      Expect.that(!join.get(), "a cross join has ended");
    }
    return "all had ended after %.1f s; %s".formatted((System.nanoTime() - start) / 1e9, reports);
  }

  /** Each is true if its statement succeeded, and false if it was refused or timed out. */
  private List<CompletableFuture<Boolean>> atOnce(
      int count, IntFunction<String> sql, int timeoutSeconds) throws SQLException {
    List<Connection> connections = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      connections.add(gateway.connect("Postgres"));
      Ledger.execute(connections.get(i), "SET statement_timeout = " + 1000 * timeoutSeconds);
    }
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                CompletableFuture.supplyAsync(
                    () -> succeeds(connections.get(i), sql.apply(i)),
                    task -> new Thread(task).start()))
        .toList();
  }

  private static boolean succeeds(Connection connection, String sql) {
    try (connection) {
      Ledger.execute(connection, sql);
      return true;
    } catch (SQLException e) {
      Expect.that(isRefusal(e) || "57014".equals(e.getSQLState()), "an unclear error: %s", e);
      return false;
    }
  }

  private static boolean isRefusal(SQLException e) {
    return "53200".equals(e.getSQLState()) || "53300".equals(e.getSQLState());
  }

  private String reports() throws SQLException {
    long start = System.nanoTime();
    try (Connection other = gateway.connectAsOther()) {
      Ledger.execute(other, "SET statement_timeout = " + 1000 * REPORT_SECONDS);
      for (Map.Entry<String, String> report : REPORTS.entrySet()) {
        String answer = first(other, report.getKey());
        Expect.that(answer.equals(report.getValue()), "%s gave %s", report.getKey(), answer);
      }
    }
    return "another user's three reports took %.1f s".formatted((System.nanoTime() - start) / 1e9);
  }

  private static String first(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      return rows.next() ? rows.getString(1) : "nothing";
    }
  }
}
