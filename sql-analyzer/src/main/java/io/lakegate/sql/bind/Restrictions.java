package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.Restriction;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.Statement;
import io.lakegate.sql.facts.Failures;
import io.lakegate.sql.render.RestrictedSql;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.RestrictedScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A statement with its tables' masks and row filters in place. The statement itself is bound to the
 * tables as the user sees them, and only its scans are swapped, so no expression of it can name a
 * stored value.
 *
 * @param scans of the stored tables
 * @param filterMayFail whether an error could come from a row filter, and quote a hidden row
 */
public record Restrictions(Statement statement, List<TableScan> scans, boolean filterMayFail) {

  public static Restrictions apply(Binding binding, BoundStatement bound, List<TableScan> asked) {
    List<From.Table> restricted =
        binding.tables().stream().filter(table -> table.schema().restriction() != null).toList();
    if (restricted.isEmpty() || bound.reads() == null) {
      return new Restrictions(bound.statement(), asked, false);
    }
    boolean mayFail = Failures.possibleIn(bound.reads());
    List<TableScan> scans = new ArrayList<>(asked);
    Map<Integer, RestrictedScan> relations = new HashMap<>();
    for (From.Table table : restricted) {
      Restriction restriction = requireNonNull(table.schema().restriction());
      relations.put(
          table.scan(),
          new RestrictionBinder(asked.get(table.scan()), restriction, binding.context)
              .bind(scans, table.scan(), mayFail));
    }
    return new Restrictions(
        swapped(bound.statement(), relations),
        List.copyOf(scans),
        relations.values().stream().anyMatch(RestrictedScan::filterMayFail));
  }

  private static Statement swapped(Statement statement, Map<Integer, RestrictedScan> relations) {
    if (statement instanceof Statement.Query query) {
      return new Statement.Query(new RestrictedSql(query.query(), relations));
    } else if (statement instanceof Statement.Insert insert) {
      return new Statement.Insert(insert.table(), new RestrictedSql(insert.rows(), relations));
    } else if (statement instanceof Statement.CreateTable create && create.rows() != null) {
      return new Statement.CreateTable(
          create.table(),
          create.ifNotExists(),
          new RestrictedSql(create.rows(), relations),
          create.onCommit(),
          create.notices());
    } else if (statement instanceof Statement.ChangeRows change) {
      RenderableSql whole = change.whole();
      return new Statement.ChangeRows(
          change.table(),
          change.steps().map(step -> new RestrictedSql(step, relations)),
          whole == null ? null : new RestrictedSql(whole, relations));
    } else if (statement instanceof Statement.Truncate) {
      // It reads nothing, and the guards refuse it for a restricted table.
      return statement;
    } else if (statement instanceof Statement.Load load) {
      return load.around(swapped(load.insert(), relations));
    } else if (statement instanceof Statement.ExplainRoute explain) {
      return new Statement.ExplainRoute(swapped(explain.explained(), relations));
    }
    throw new GatewayException(
        ErrorCode.INSUFFICIENT_PRIVILEGE,
        "this statement cannot read a table that has masks or a row filter");
  }
}
