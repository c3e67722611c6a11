package io.lakegate.sql.foreign;

import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** Adds the tables of a {@code FROM} clause to a scope, and applies the conditions of its joins. */
final class FromReader {
  private final QueryReader queries;
  private final Scope scope;
  private final Expressions expressions;

  FromReader(QueryReader queries, Scope scope, Expressions expressions) {
    this.queries = queries;
    this.scope = scope;
    this.expressions = expressions;
  }

  /** Gives the relations that it has added. */
  List<Relation> read(SqlNode node) {
    int before = scope.relations.size();
    Syntax syntax = SyntaxNode.of(node);
    if (node instanceof SqlJoin join) {
      join(join, read(join.getLeft()), read(join.getRight()));
    } else if (syntax instanceof Syntax.Sample sample) {
      read(sample.table());
      expressions.read(sample.percent()).use();
    } else if (syntax instanceof Syntax.Alias alias) {
      List<Relation> inner = read(alias.operand());
      scope.relations.subList(before, scope.relations.size()).clear();
      List<Relation.Output> columns =
          inner.stream().flatMap(each -> each.columns().stream()).toList();
      scope.relations.add(
          new Relation("", columns, mentions(inner)).named(alias.name(), alias.columns()));
    } else {
      scope.relations.add(source(node, syntax));
    }
    return List.copyOf(scope.relations.subList(before, scope.relations.size()));
  }

  private Relation source(SqlNode node, @Nullable Syntax syntax) {
    if (node instanceof SqlIdentifier name) {
      return queries.named(name.names, scope);
    } else if (syntax instanceof Syntax.Table table) {
      // No new layout helps a read of an old snapshot.
      return table.version() == null ? queries.named(table.name().names, scope) : Relation.UNKNOWN;
    } else if (syntax instanceof Syntax.Derived derived) {
      return queries.query(derived.query(), scope);
    }
    expressions.read(node).use();
    return Relation.UNKNOWN;
  }

  private void join(SqlJoin join, List<Relation> left, List<Relation> right) {
    boolean keepsLeft = join.getJoinType().generatesNullsOnRight();
    boolean keepsRight = join.getJoinType().generatesNullsOnLeft();
    List<TableRead> restricted = new ArrayList<>(keepsLeft ? List.of() : mentions(left));
    restricted.addAll(keepsRight ? List.of() : mentions(right));
    if (join.getCondition() instanceof SqlNodeList names) {
      for (String name : SqlIdentifier.simpleNames(names)) {
        column(left, name)
            .flatMap(own -> column(right, name).map(other -> Term.call("=", own, other)))
            .ifPresent(equality -> queries.restrict(restricted, equality));
      }
    } else if (join.getCondition() != null) {
      queries.restrict(restricted, expressions.read(join.getCondition()));
    }
    mentions(right).forEach(mention -> mention.nullFilled |= keepsLeft);
    mentions(left).forEach(mention -> mention.nullFilled |= keepsRight);
  }

  private static Optional<Term> column(List<Relation> relations, String name) {
    return relations.stream().flatMap(each -> each.column(name).stream()).findFirst();
  }

  private static List<TableRead> mentions(List<Relation> relations) {
    return relations.stream().flatMap(relation -> relation.mentions().stream()).toList();
  }
}
