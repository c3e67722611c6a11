package io.lakegate.sql.bind;

import io.lakegate.api.table.TableColumn;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.render.ChangeSql;
import io.lakegate.sql.render.EmbeddedOnly;
import io.lakegate.sql.tree.Change;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A change of rows as the one statement that a remote engine runs, where that means the same. */
final class RemoteChange {
  private RemoteChange() {}

  /** An {@code UPDATE} or a {@code DELETE}. */
  static RenderableSql of(Binding binding, Matches rows, Change.Action action, boolean returns) {
    List<From> others = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>(List.of(rows.where()));
    flatten(rows.from(), others, conditions);
    if (!others.remove(rows.scan())) {
      return new EmbeddedOnly("an outer join or LIMIT");
    }
    Expr where = Conditions.and(conditions);
    From source =
        others.stream()
            .reduce((left, right) -> new From.Join(From.Kind.INNER, left, right, Expr.Literal.TRUE))
            .orElse(null);
    if (source != null && action.verb() == Change.Verb.DELETE) {
      List<Expr> any = List.of(Expr.Literal.TRUE);
      where = new Expr.Exists(Query.Select.of(Layers.unnamed(any), any, source, where));
      source = null;
    }
    return of(binding, new Change.Rows(rows.scan(), source, where, List.of(action)), returns);
  }

  static RenderableSql of(Binding binding, Change.Rows change, boolean returns) {
    if (returns) {
      return new EmbeddedOnly("RETURNING");
    } else if (change.target().schema().declared().governsWrites()
        && change.actions().stream().anyMatch(action -> action.verb() != Change.Verb.DELETE)) {
      return new EmbeddedOnly("keys, checks or defaults to keep");
    }
    return new ChangeSql(change, binding.context.timeZone());
  }

  static Change.Action action(Change.Verb verb, Expr condition, Map<TableColumn, Expr> values) {
    Map<String, Expr> byName = new LinkedHashMap<>();
    values.forEach((column, value) -> byName.put(column.name(), value));
    return new Change.Action(verb, condition, byName);
  }

  private static void flatten(From from, List<From> sources, List<Expr> conditions) {
    if (from instanceof From.Join join && join.kind() == From.Kind.INNER) {
      flatten(join.left(), sources, conditions);
      flatten(join.right(), sources, conditions);
      conditions.add(join.condition());
    } else {
      sources.add(from);
    }
  }
}
