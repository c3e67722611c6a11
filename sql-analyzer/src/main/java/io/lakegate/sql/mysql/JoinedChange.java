package io.lakegate.sql.mysql;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.GrammarSupport;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Takes the join in an {@code UPDATE} or a {@code DELETE} apart from the table to change. */
final class JoinedChange {
  private final SqlNode sources;
  private final @Nullable String targetName;
  private final List<SqlNode> tables = new ArrayList<>();
  private final List<SqlNode> conditions = new ArrayList<>();

  /** With no name, the first table is the one to change. */
  JoinedChange(SqlNode sources, @Nullable String targetName) {
    this.sources = sources;
    this.targetName = targetName;
    flatten(sources);
  }

  /** The table that the assignments qualify their columns with, if any does. */
  static @Nullable String targetOf(List<Command.Assignment> set) {
    List<String> owners =
        set.stream()
            .map(each -> each.column().names)
            .filter(name -> name.size() > 1)
            .map(name -> name.get(name.size() - 2))
            .distinct()
            .toList();
    if (owners.size() > 1) {
      throw severalTargets();
    }
    return owners.isEmpty() ? null : owners.get(0);
  }

  /** The table that a {@code DELETE} lists in front of its join. */
  static String targetOf(SqlNode listed) {
    if (listed instanceof SqlJoin) {
      throw severalTargets();
    }
    return nameOf(listed);
  }

  private static GatewayException severalTargets() {
    return Errors.unsupported("changing several tables in one statement is not supported");
  }

  Command update(List<Command.Assignment> set, @Nullable SqlNode where) {
    List<Command.Assignment> unqualified =
        set.stream()
            .map(
                each ->
                    new Command.Assignment(
                        each.column().getComponent(each.column().names.size() - 1), each.value()))
            .toList();
    return new Command.Update(takeTarget(), unqualified, others(), condition(where));
  }

  Command delete(@Nullable SqlNode where) {
    return new Command.Delete("DELETE", takeTarget(), others(), condition(where));
  }

  private void flatten(SqlNode source) {
    if (!(source instanceof SqlJoin join)) {
      tables.add(source);
      return;
    }
    if (join.isNatural()
        || join.getCondition() instanceof SqlNodeList
        || join.getJoinType() == JoinType.LEFT
        || join.getJoinType() == JoinType.RIGHT) {
      throw Errors.unsupported("this join in a statement that changes rows is not supported")
          .withHint("Use an inner JOIN with ON, or a subquery.");
    }
    flatten(join.getLeft());
    flatten(join.getRight());
    if (join.getCondition() != null) {
      conditions.add(join.getCondition());
    }
  }

  private Command.Target takeTarget() {
    for (SqlNode table : tables) {
      if (targetName == null || targetName.equals(nameOf(table))) {
        tables.remove(table);
        return target(table);
      }
    }
    throw new GatewayException(
        ErrorCode.UNDEFINED_TABLE, "the statement has no table \"" + targetName + "\"");
  }

  private @Nullable SqlNode others() {
    return tables.stream()
        .reduce((left, right) -> GrammarSupport.join(left, JoinType.COMMA, false, right, null))
        .orElse(null);
  }

  private @Nullable SqlNode condition(@Nullable SqlNode where) {
    if (where != null) {
      conditions.add(where);
    }
    return conditions.isEmpty()
        ? null
        : GrammarSupport.apply(sources.getParserPosition(), SqlStdOperatorTable.AND, conditions);
  }

  private static String nameOf(SqlNode source) {
    return SyntaxNode.of(source) instanceof Syntax.Alias alias
        ? alias.name()
        : SyntaxNode.of(source) instanceof Syntax.Table table
            ? table.name().names.get(table.name().names.size() - 1)
            : "";
  }

  private static Command.Target target(SqlNode source) {
    Syntax.Alias alias = SyntaxNode.of(source) instanceof Syntax.Alias given ? given : null;
    if (SyntaxNode.of(alias == null ? source : alias.operand()) instanceof Syntax.Table table
        && table.version() == null) {
      return new Command.Target(
          table.name(),
          alias == null ? null : new SqlIdentifier(alias.name(), source.getParserPosition()));
    }
    throw Errors.unsupported("changing anything but a table's current version is not supported");
  }
}
