package io.lakegate.loadtest.differential;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/** Runs random queries on the gateway and on a reference server, which both have the sample. */
public record Differential(Dialect dialect, Connection gateway, Connection reference) {
  /** After this many queries, the sessions get another of the grammar's settings. */
  private static final int BLOCK = 25;

  /** Shrinking takes dozens of queries, so later faults are shown as they were found. */
  private static final int MOST_SHRUNK = 100;

  /**
   * Compares queries of one of the grammar's kinds. The same seed gives the same queries.
   *
   * @param onFault hears of each new fault as soon as it is found
   */
  public Report run(String kind, long seed, int count, Consumer<String> onFault)
      throws SQLException {
    Grammar grammar = dialect.grammar();
    Random random = new Random(seed);
    Report report = new Report();
    Set<String> known = new HashSet<>();
    String setting = "";
    int shrunk = 0;
    for (int i = 0; i < count; i++) {
      if (i % BLOCK == 0) {
        setting = grammar.draw("setting", random).sql();
        runOnBoth(setting);
      }
      Derivation query = grammar.draw(kind, random);
      Verdict verdict = judge(query);
      report.count(verdict, query.sql());
      if (verdict.kind().isFault()) {
        Derivation small =
            shrunk++ < MOST_SHRUNK
                ? grammar.shrink(query, each -> judge(each).kind() == verdict.kind())
                : query;
        if (known.add(small.sql())) {
          Verdict last = small.equals(query) ? verdict : judge(small);
          String fault = "%s; %s%n    %s".formatted(setting, small.sql(), last.detail());
          report.addFault(fault);
          onFault.accept(fault);
        }
      }
    }
    return report;
  }

  private Verdict judge(Derivation query) {
    String sql = query.sql();
    return Verdict.of(
        Answer.of(gateway, sql, dialect), Answer.of(reference, sql, dialect), dialect);
  }

  /** Also ends the run if a server has gone away. */
  private void runOnBoth(String sql) throws SQLException {
    for (Connection connection : List.of(gateway, reference)) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }
}
