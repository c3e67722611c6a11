package io.lakegate.routing;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sends the statements that it matches to some engines, or refuses them.
 *
 * @param unless exempts statements from the rule, if not null
 * @param fallback whether the pool's other engines may step in for the rule's
 * @param deny the message with which to refuse, or null
 */
public record Rule(
    String name,
    Match when,
    @Nullable Match unless,
    List<String> engines,
    boolean fallback,
    @Nullable String deny) {
  public Rule {
    if (engines.isEmpty() == (deny == null)) {
      throw new IllegalArgumentException("a rule needs either engines or deny");
    }
  }

  /**
   * The rule that decides for a statement: a denial wherever it stands, so that no rule about
   * engines can open a closed table, and otherwise the first that matches.
   */
  public static Optional<Rule> deciding(List<Rule> rules, Match.Subject subject) {
    List<Rule> matching = rules.stream().filter(rule -> rule.matches(subject)).toList();
    return matching.stream()
        .filter(rule -> rule.deny != null)
        .findFirst()
        .or(() -> matching.stream().findFirst());
  }

  /** Whether it could deny a statement on an endpoint for what only analysis can tell. */
  public boolean deniesByAnalysisOn(String endpoint) {
    boolean applies = when.endpoints().isEmpty() || when.endpoints().contains(endpoint);
    return deny != null
        && applies
        && (when.needsAnalysis() || (unless != null && unless.needsAnalysis()));
  }

  /** Whether it could deny this caller a query. */
  public boolean mayDenyQuery(Caller caller, List<String> groups) {
    return mayDeny(caller, groups)
        && (when.statements().isEmpty() || when.statements().contains(StatementKind.SELECT));
  }

  /** Whether the new name would take a table out from under a denial that holds for this caller. */
  public boolean isEscapedBy(Caller caller, List<String> groups, TableName from, TableName to) {
    return mayDeny(caller, groups) && names(from) && !names(to);
  }

  private boolean mayDeny(Caller caller, List<String> groups) {
    boolean exempt =
        unless != null && !unless.needsAnalysis() && unless.matchesCaller(caller, groups);
    return deny != null && !exempt && when.matchesCaller(caller, groups);
  }

  private boolean names(TableName table) {
    Predicate<Glob> fits = glob -> glob.matches(table.toString());
    return (when.tables().isEmpty() || when.tables().stream().anyMatch(fits))
        && (unless == null || unless.tables().stream().noneMatch(fits));
  }

  /** Whether it denies all that the other does, whatever the two are called. */
  public boolean deniesAllOf(Rule other) {
    return deny != null
        && when.covers(other.when)
        && (unless == null || (other.unless != null && other.unless.covers(unless)));
  }

  /** Tables count one by one, so that joining an exempt table exempts no other. */
  private boolean matches(Match.Subject subject) {
    return subject.tableByTable().stream()
        .anyMatch(part -> when.matches(part) && (unless == null || !unless.matches(part)));
  }

  @Override
  public String toString() {
    return "rule \"" + name + "\"";
  }
}
