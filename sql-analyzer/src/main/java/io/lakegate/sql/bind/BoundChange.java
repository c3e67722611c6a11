package io.lakegate.sql.bind;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.TableName;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.Statement;
import io.lakegate.sql.render.EmbeddedOnly;
import io.lakegate.sql.render.QuerySql;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/**
 * A change of rows, before it is made a statement.
 *
 * @param whole as in {@link Statement.ChangeRows}
 */
record BoundChange(TableName table, ChangeSteps<Query> steps, @Nullable RenderableSql whole) {
  /** Binds a change within the reach of a {@code WITH} list, if it has one. */
  static BoundStatement statement(
      Binding binding, @Nullable SqlNodeList with, Function<Scope, BoundChange> binder) {
    List<Query.Cte> ctes = new ArrayList<>();
    return binder
        .apply(with == null ? Scope.EMPTY : binding.queries.define(with, Scope.EMPTY, ctes))
        .statement(binding, ctes);
  }

  BoundStatement statement(Binding binding, List<Query.Cte> ctes) {
    List<Query> queries = new ArrayList<>();
    ChangeSteps<RenderableSql> sql =
        steps.map(
            query -> {
              queries.add(query);
              return new QuerySql(within(ctes, query), binding.context.timeZone());
            });
    List<Expr> each = queries.stream().<Expr>map(Expr.Exists::new).toList();
    Query reads =
        queries.size() == 1
            ? queries.get(0)
            : Query.Select.of(Layers.unnamed(each), each, null, Expr.Literal.TRUE);
    boolean appends =
        steps.verb() == ChangeSteps.Verb.INSERT && steps.keys().isEmpty() && steps.upsert() == null;
    return new BoundStatement(
        appends && steps.returning() == null
            ? new Statement.Insert(table, sql.rows().query())
            : new Statement.ChangeRows(
                table, sql, whole == null || ctes.isEmpty() ? whole : new EmbeddedOnly("WITH")),
        kind(),
        ctes.isEmpty() ? reads : new Query.With(ctes, reads),
        steps.returning() == null ? List.of() : steps.returning().columns(),
        List.of(table));
  }

  /** Who may only insert must not overwrite rows. */
  private StatementKind kind() {
    ChangeSteps.Upsert<Query> upsert = steps.upsert();
    return upsert != null && upsert.resolution() != ChangeSteps.Resolution.SKIP
        ? StatementKind.MERGE
        : StatementKind.valueOf(steps.verb().name());
  }

  /** The files of a list's queries are opened even if nothing reads them. */
  private static Query within(List<Query.Cte> ctes, Query query) {
    boolean[] used = {false};
    if (!ctes.isEmpty()) {
      Trees.walk(
          query,
          new Trees.Visitor() {
            @Override
            public void from(From from) {
              used[0] |= from instanceof From.CteRef;
            }
          });
    }
    return used[0] ? new Query.With(ctes, query) : query;
  }
}
