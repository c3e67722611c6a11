package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;

/** Finds the table to change among those that MySQL's {@code UPDATE} or {@code DELETE} reads. */
final class JoinedTarget {
  private JoinedTarget() {}

  static Matches bind(Binding binding, Command.JoinedChange change, Scope outer) {
    FromBinder.Bound all = new FromBinder(binding, outer).ofChange(change.tables());
    Scope scope = all.in(outer);
    List<Scope.Relation> targets =
        (change.set().isEmpty()
                ? change.deleted().stream().map(name -> named(name.names, scope))
                : change.set().stream().map(assignment -> owner(assignment.column(), scope)))
            .distinct()
            .toList();
    if (targets.size() > 1) {
      throw Errors.unsupported("changing several tables in one statement is not supported")
          .withHint("Change them one after the other, in a transaction.");
    }
    Scope.Relation target = targets.isEmpty() ? all.relations().get(0) : targets.get(0);
    List<From> sources = sources(all.from()).toList();
    List<SqlNode> written = leaves(change.tables()).toList();
    int source =
        target.columns().get(0).value() instanceof Expr.ColumnRef column ? column.source() : 0;
    for (int i = 0; i < Math.min(sources.size(), written.size()); i++) {
      if (((From.Source) sources.get(i)).id() == source
          && SyntaxNode.of(written.get(i)) instanceof Syntax.Table named
          && named.version() == null) {
        TableNames.Found table =
            new TableNames(binding.context, binding.conventions).target(named.name());
        if (sources.get(i) instanceof From.Table scan) {
          return Matches.of(new ChangedTable(binding, table), scan, all, outer);
        }
      }
    }
    throw Errors.unsupported("changing anything but a table's current version is not supported");
  }

  private static Stream<SqlNode> leaves(SqlNode node) {
    if (node instanceof SqlJoin join) {
      return Stream.concat(leaves(join.getLeft()), leaves(join.getRight()));
    }
    return SyntaxNode.of(node) instanceof Syntax.Alias alias
        ? leaves(alias.operand())
        : Stream.of(node);
  }

  private static Scope.Relation named(List<String> name, Scope scope) {
    return scope
        .relation(name)
        .orElseThrow(
            () ->
                new GatewayException(
                    ErrorCode.UNDEFINED_TABLE,
                    "the statement has no table \"" + String.join(".", name) + "\""));
  }

  private static Scope.Relation owner(SqlIdentifier column, Scope scope) {
    List<String> name = column.names;
    String last = name.get(name.size() - 1);
    List<Scope.Relation> owners =
        (name.size() == 1
                ? scope.relations().stream()
                : scope.relation(name.subList(0, name.size() - 1)).stream())
            .filter(relation -> Scope.find(relation.columns(), last, true).isPresent())
            .toList();
    if (owners.size() != 1) {
      throw new GatewayException(
              owners.isEmpty() ? ErrorCode.UNDEFINED_COLUMN : ErrorCode.AMBIGUOUS_COLUMN,
              "column \"%s\" %s"
                  .formatted(
                      String.join(".", name), owners.isEmpty() ? "does not exist" : "is ambiguous"))
          .at(SyntaxNode.position(column));
    }
    return owners.get(0);
  }

  private static Stream<From> sources(From from) {
    return from instanceof From.Join join
        ? Stream.concat(sources(join.left()), sources(join.right()))
        : Stream.of(from);
  }
}
