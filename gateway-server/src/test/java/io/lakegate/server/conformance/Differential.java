package io.lakegate.server.conformance;

import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs random queries on the gateway and on PostgreSQL, and gathers how their answers differ. */
final class Differential {
  private static final List<String> ZONES =
      List.of("UTC", "America/New_York", "UTC", "Asia/Kolkata");

  private Differential() {}

  record Outcome(List<String> refused, List<String> differences) {}

  static Outcome run(Connection gateway, Connection postgres, long seed, int count) {
    QueryGenerator queries = new QueryGenerator(seed);
    List<String> differences = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String sql = "set timezone = '" + ZONES.get(i % ZONES.size()) + "'; " + queries.next();
      Answer expected = Answer.of(postgres, sql);
      Answer actual = Answer.of(gateway, sql);
      if (actual.refuses() || outgrewNumeric(actual, expected)) {
        refused.add(sql);
      } else if (!differsOnlyInWhatWasEvaluated(actual, expected)) {
        actual
            .differenceFrom(expected, true)
            .ifPresent(difference -> differences.add(sql + "\n    " + difference));
      }
    }
    return new Outcome(refused, differences);
  }

  private static boolean outgrewNumeric(Answer actual, Answer expected) {
    return expected.error() == null
        && actual.error() != null
        && actual.message().contains("numeric field overflow");
  }

  /**
   * SQL leaves open whether a value that cannot affect the result is computed, and so whether and
   * which of a query's bad divisions and overflows are noticed.
   */
  private static boolean differsOnlyInWhatWasEvaluated(Answer actual, Answer expected) {
    Set<String> arithmetic = Set.of("22012", "22003");
    return expected.error() != null
        && expected.error().startsWith("22")
        && (actual.error() == null
            ? arithmetic.contains(expected.error())
            : actual.error().startsWith("22"));
  }
}
