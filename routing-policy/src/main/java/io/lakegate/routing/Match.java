package io.lakegate.routing;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.Shape;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.TableName;
import java.util.List;
import java.util.function.Predicate;

/**
 * Conditions that must all hold. A list holds if any of its entries does, or if it is empty.
 *
 * @param scanAbove in planned bytes; -1 for any size
 * @param scanBelow {@link Long#MAX_VALUE} for any size
 */
public record Match(
    List<String> users,
    List<String> groups,
    List<String> endpoints,
    List<String> protocols,
    List<Glob> applications,
    List<StatementKind> statements,
    List<Shape> shapes,
    List<Glob> tables,
    long scanAbove,
    long scanBelow) {
  /**
   * A statement, as rules see it.
   *
   * @param tables those that it reads or changes
   */
  public record Subject(
      Caller caller,
      List<String> groups,
      StatementKind kind,
      Shape shape,
      List<TableName> tables,
      long bytes) {
    List<Subject> tableByTable() {
      return tables.size() < 2
          ? List.of(this)
          : tables.stream()
              .map(table -> new Subject(caller, groups, kind, shape, List.of(table), bytes))
              .toList();
    }
  }

  boolean matches(Subject subject) {
    return matchesCaller(subject.caller(), subject.groups())
        && any(statements, subject.kind()::equals)
        && any(shapes, subject.shape()::equals)
        && any(
            tables,
            glob -> subject.tables().stream().anyMatch(table -> glob.matches(table.toString())))
        && subject.bytes() > scanAbove
        && subject.bytes() < scanBelow;
  }

  /** Whether it could match a statement of this caller. */
  boolean matchesCaller(Caller caller, List<String> memberOf) {
    return any(users, caller.user()::equals)
        && any(groups, memberOf::contains)
        && any(endpoints, caller.endpoint()::equals)
        && any(protocols, caller.protocol()::equals)
        && any(applications, glob -> glob.matches(caller.application()));
  }

  /** Whether it plainly matches whatever the other does. */
  public boolean covers(Match other) {
    return covers(users, other.users)
        && covers(groups, other.groups)
        && covers(endpoints, other.endpoints)
        && covers(protocols, other.protocols)
        && covers(applications, other.applications)
        && covers(statements, other.statements)
        && covers(shapes, other.shapes)
        && covers(tables, other.tables)
        && scanAbove <= other.scanAbove
        && scanBelow >= other.scanBelow;
  }

  private static <T> boolean covers(List<T> entries, List<T> others) {
    return entries.isEmpty() || (!others.isEmpty() && entries.containsAll(others));
  }

  /** Whether a statement of one of its kinds can have one of its shapes. */
  public boolean shapesFitStatements() {
    return any(statements, kind -> any(shapes, shape -> fits(kind, shape)));
  }

  private static boolean fits(StatementKind kind, Shape shape) {
    if (kind.writes()) {
      return shape == (kind == StatementKind.DDL ? Shape.DDL : Shape.WRITE);
    }
    return shape != Shape.DDL && shape != Shape.WRITE;
  }

  /** Whether it looks at anything that only analysis can tell. */
  boolean needsAnalysis() {
    return !statements.isEmpty()
        || !shapes.isEmpty()
        || !tables.isEmpty()
        || scanAbove >= 0
        || scanBelow < Long.MAX_VALUE;
  }

  private static <T> boolean any(List<T> entries, Predicate<T> holds) {
    return entries.isEmpty() || entries.stream().anyMatch(holds);
  }
}
