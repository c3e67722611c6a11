package io.lakegate.loadtest.differential;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Runs random queries on the gateway and on a reference server, which both have the sample. */
public final class Differential {
  private final Dialect dialect;
  private final Connection gateway;
  private final Reference reference;
  private String setting = "";

  public Differential(Dialect dialect, Connection gateway, Reference reference) {
    this.dialect = dialect;
    this.gateway = gateway;
    this.reference = reference;
  }

  /**
   * Compares the queries.
   *
   * @param mostShrunk shrinking takes dozens of queries, so later faults are shown as found
   * @param onFault hears of each new fault as soon as it is found
   */
  public Report run(Draw draw, int mostShrunk, Consumer<String> onFault) {
    Report report = new Report();
    Set<String> known = new HashSet<>();
    draw.forEach(
        each -> {
          apply(each.setting());
          Derivation query = each.query();
          Verdict verdict = judge(query);
          report.count(verdict, query.sql());
          if (!verdict.kind().isFault()) {
            return;
          }
          Derivation small =
              report.faultCount() <= mostShrunk
                  ? draw.grammar().shrink(query, part -> judge(part).kind() == verdict.kind())
                  : query;
          if (known.add(small.sql())) {
            Verdict last = small.equals(query) ? verdict : judge(small);
            String fault = "%s; %s%n    %s".formatted(setting, small.sql(), last.detail());
            report.addFault(fault);
            onFault.accept(fault);
          }
        });
    return report;
  }

  private Verdict judge(Derivation query) {
    String sql = query.sql();
    return Verdict.of(Answer.of(gateway, sql, dialect), reference.answer(setting, sql), dialect);
  }

  private void apply(String newSetting) {
    if (!newSetting.equals(setting)) {
      try (Statement statement = gateway.createStatement()) {
        statement.execute(newSetting);
      } catch (SQLException e) {
        throw new IllegalStateException("the gateway does not answer", e);
      }
      setting = newSetting;
    }
  }
}
