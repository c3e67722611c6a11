package io.lakegate.sql.parse;

import io.lakegate.api.table.TableColumn;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/**
 * The constructs that the grammar adds to Calcite's tree, each held by a {@link SyntaxNode}.
 * Calcite's nodes have no room for them as the dialects write them, or would decide their types.
 * Names, parameters, {@code CASE}, logic, most predicates, rows, arrays, joins, set operations,
 * {@code WITH}, grouping sets and frame bounds are Calcite's own nodes.
 */
public sealed interface Syntax {
  record Numeral(String digits) implements Syntax {}

  record Text(String value) implements Syntax {}

  record Bytes(String hex) implements Syntax {}

  /** {@code INTERVAL '3' DAY}, or with a range of fields such as {@code DAY TO HOUR}. */
  record QualifiedInterval(String text, String from, String to) implements Syntax {}

  record Operator(String symbol, List<SqlNode> operands) implements Syntax {}

  /** The test is {@code null}, {@code true}, {@code false} or {@code unknown}. */
  record Is(SqlNode operand, String test) implements Syntax {}

  /** {@code ANY} or {@code ALL}, over a query or an array. */
  record Quantified(SqlNode left, String symbol, boolean all, SqlNode right) implements Syntax {}

  record Cast(SqlNode operand, TypeName type) implements Syntax {}

  record Collate(SqlNode operand, SqlIdentifier collation) implements Syntax {}

  /** A slice, or several brackets in a row. */
  record Subscripts(SqlNode operand, List<Bracket> brackets) implements Syntax {}

  /** Unless it is a slice, {@code to} is the index. */
  record Bracket(@Nullable SqlNode from, @Nullable SqlNode to, boolean slice) {}

  /** An array whose elements are a call's last arguments. */
  record Variadic(SqlNode array) implements Syntax {}

  record Field(SqlNode operand, String name) implements Syntax {}

  /** All columns, or with {@code of} those of one table or struct. */
  record Star(@Nullable SqlNode of) implements Syntax {}

  /** A renamed output column or table, or a named argument. */
  record Alias(SqlNode operand, String name, List<String> columns) implements Syntax {}

  record Call(
      List<String> name,
      List<SqlNode> arguments,
      boolean star,
      boolean distinct,
      List<SqlNode> order,
      boolean withinGroup,
      @Nullable SqlNode filter,
      @Nullable Window over)
      implements Syntax {
    public String simpleName() {
      return name.get(name.size() - 1);
    }
  }

  record Lambda(List<String> names, SqlNode body) implements Syntax {}

  /** The base is the named window that this one refines. */
  record Window(
      @Nullable String base, List<SqlNode> partition, List<SqlNode> order, @Nullable Frame frame) {}

  record Frame(String unit, SqlNode start, SqlNode end, String exclusion) {}

  record SortKey(SqlNode operand, boolean descending, boolean nullsFirst) implements Syntax {}

  record Select(
      boolean distinct,
      List<SqlNode> distinctOn,
      List<SqlNode> items,
      @Nullable SqlNode from,
      @Nullable SqlNode where,
      @Nullable SqlNodeList groupBy,
      @Nullable SqlNode having,
      Map<String, Window> windows)
      implements Syntax {}

  record Values(List<List<SqlNode>> rows) implements Syntax {}

  record Ordered(
      SqlNode query,
      List<SqlNode> order,
      @Nullable SqlNode limit,
      @Nullable SqlNode offset,
      boolean withTies)
      implements Syntax {}

  /** The version is a snapshot id or a ref, or with {@code byTime} an instant. */
  record Table(SqlIdentifier name, @Nullable SqlNode version, boolean byTime) implements Syntax {}

  /** The rows that a client sends with a bulk load. */
  record Upload(String name, List<TableColumn> fields) implements Syntax {}

  record Sample(SqlNode table, String method, SqlNode percent) implements Syntax {}

  record Derived(SqlNode query, boolean lateral) implements Syntax {}

  record TableFunction(SqlNode call, boolean ordinality) implements Syntax {}

  /** A function in {@code FROM}, with the names and types of the columns that it is to give. */
  record DefinedColumns(SqlNode call, @Nullable String alias, List<DefinedColumn> columns)
      implements Syntax {}

  record DefinedColumn(String name, TypeName type) {}

  /** The query of a {@code WITH} list, and the clauses after it. */
  record Traversal(SqlNode query, @Nullable Search search, @Nullable Cycle cycle)
      implements Syntax {}

  record Search(boolean depthFirst, List<String> by, String column) {}

  /** The marks are those of a row that closes a cycle and of any other, if they are given. */
  record Cycle(List<String> by, String mark, List<SqlNode> marks, String path) {}
}
