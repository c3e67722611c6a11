package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.TypeNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** Binds whole queries: {@code WITH}, set operations and {@code VALUES}. */
final class QueryBinder {
  private final Binding binding;

  QueryBinder(Binding binding) {
    this.binding = binding;
  }

  Query bind(SqlNode node, Scope scope) {
    return typed(untyped(node, scope));
  }

  private Query typed(Query query) {
    boolean known =
        query.columns().stream().noneMatch(column -> column.type().is(TypeKind.UNKNOWN));
    return known
        ? query
        : Layers.converted(binding, query, (index, item) -> binding.casts.typed(item));
  }

  /** Leaves quoted constants in the select list without a type, for the caller to give them one. */
  Query untyped(SqlNode node, Scope scope) {
    Query query = ordered(node, scope, null);
    return scope.parent() == null && binding.views.areAllBound()
        ? UnusedColumns.removed(query)
        : query;
  }

  private Query ordered(SqlNode node, Scope scope, Syntax.@Nullable Ordered ordering) {
    return binding.at(
        node,
        () -> {
          binding.rules.admit(node);
          Syntax syntax = SyntaxNode.of(node);
          if (node instanceof SqlWith with) {
            return with(with.withList, scope, inner -> ordered(with.body, inner, ordering));
          } else if (syntax instanceof Syntax.Select select) {
            return new SelectBinder(binding, scope, select.from()).bind(select, ordering);
          } else if (node.getKind() == SqlKind.EXPLICIT_TABLE) {
            return new SelectBinder(binding, scope, ((SqlCall) node).<SqlNode>operand(0))
                .all(ordering);
          } else if (ordering != null) {
            return new SelectBinder(binding, scope, bind(node, scope)).all(ordering);
          } else if (syntax instanceof Syntax.Ordered inner) {
            return ordered(inner.query(), scope, inner);
          } else if (syntax instanceof Syntax.Values values) {
            return values(values, scope);
          } else if (node.isA(SqlKind.SET_QUERY)) {
            return combined(
                operator(node),
                operands((SqlCall) node).stream().map(operand -> untyped(operand, scope)).toList());
          }
          throw new GatewayException(
              ErrorCode.SYNTAX_ERROR, "syntax error: a query is needed here");
        });
  }

  Query with(SqlNodeList items, Scope outer, Function<Scope, Query> body) {
    List<Query.Cte> ctes = new ArrayList<>();
    Scope inner = define(items, outer, ctes);
    return new Query.With(ctes, body.apply(inner));
  }

  /** Adds the queries of a {@code WITH} list to the others, and gives the scope that names them. */
  Scope define(SqlNodeList items, Scope outer, List<Query.Cte> ctes) {
    Scope scope = outer;
    Set<String> names = new HashSet<>();
    for (SqlNode node : items) {
      SqlWithItem item = (SqlWithItem) node;
      if (!names.add(item.name.getSimple())) {
        throw new GatewayException(
                ErrorCode.DUPLICATE_ALIAS,
                "WITH query name \"" + item.name.getSimple() + "\" specified more than once")
            .at(SyntaxNode.position(item.name));
      }
      Syntax.Traversal traversal =
          SyntaxNode.of(item.query) instanceof Syntax.Traversal given ? given : null;
      SqlNode query = traversal == null ? item.query : traversal.query();
      boolean mayRecur = item.recursive.booleanValue() && query.getKind() == SqlKind.UNION;
      Query.Cte cte =
          mayRecur
              ? recursive(item, (SqlCall) query, scope)
              : new Query.Cte(binding.newId(), bind(query, scope), false);
      List<Column> columns = renamed(item, cte.query().columns());
      if (traversal != null) {
        cte =
            new Traversals(binding, cte, columns)
                .with(traversal, new ExpressionBinder(binding, Clause.of("CYCLE", Scope.EMPTY)));
        columns = cte.query().columns();
      }
      ctes.add(cte);
      binding.noteRows(cte.id(), cte.query());
      scope = scope.with(item.name.getSimple(), new Scope.CommonTable(cte.id(), columns, () -> {}));
    }
    return scope;
  }

  /**
   * The first term fixes the types. Its numerics and strings are widened, since later rounds may
   * grow.
   */
  private Query.Cte recursive(SqlWithItem item, SqlCall union, Scope scope) {
    int id = binding.newId();
    Recursion rules = new Recursion(binding, id, item.name.getSimple());
    Query first = untyped(union.operand(0), rules.beforeFirstRow(scope));
    Query seed =
        Layers.converted(
            binding, typed(first), (index, value) -> binding.casts.to(value, roomy(value.type())));
    binding.noteRows(id, seed);
    boolean[] recurs = {false};
    Query step =
        untyped(
            union.operand(1),
            scope.with(
                item.name.getSimple(),
                new Scope.CommonTable(id, renamed(item, seed.columns()), () -> recurs[0] = true)));
    if (!recurs[0]) {
      return new Query.Cte(id, combined(operator(union), List.of(first, step)), false);
    }
    rules.check(step);
    checkWidths(operator(union), List.of(seed, step));
    Query converted =
        Layers.converted(
            binding,
            step,
            (index, value) -> {
              DataType type = seed.columns().get(index).type();
              if (binding.follows(Convention.EXACT_RECURSION)) {
                return binding.rules.required(value, type, "a recursive term");
              } else if (!binding.follows(Convention.CONVERTED_RECURSION)
                  && !TypeRules.allows(value.type(), type, TypeRules.Coercion.IMPLICIT)) {
                throw new GatewayException(
                        ErrorCode.DATATYPE_MISMATCH,
                        "recursive query \""
                            + item.name.getSimple()
                            + "\" column "
                            + (index + 1)
                            + " has type "
                            + type
                            + " in non-recursive term but type "
                            + TypeNames.shown(value.type())
                            + " overall")
                    .withHint("Cast the output of the non-recursive term to the correct type.");
              }
              return binding.rules.converted(value, type);
            });
    return new Query.Cte(
        id,
        new Query.SetOperation(seed.columns(), operator(union), List.of(seed, converted)),
        true);
  }

  /** MySQL keeps the first term's decimals, and computes integers in 64 bits. */
  private DataType roomy(DataType type) {
    if (binding.follows(Convention.CONVERTED_RECURSION)
        && type.kind().isNumber()
        && !type.kind().isFloat()) {
      return type.kind().isInteger()
          ? DataType.BIGINT
          : DataType.numeric(DataType.MAX_PRECISION, type.scale());
    }
    return binding.follows(Convention.EXACT_RECURSION) ? type : TypeRules.unbounded(type);
  }

  private List<Column> renamed(SqlWithItem item, List<Column> columns) {
    List<String> names =
        FromBinder.renamed(
            binding,
            item.name.getSimple(),
            columns.stream().map(Column::name).toList(),
            item.columnList == null ? List.of() : SqlIdentifier.simpleNames(item.columnList));
    return IntStream.range(0, names.size())
        .mapToObj(i -> new Column(names.get(i), columns.get(i).type()))
        .toList();
  }

  private static String operator(SqlNode setOperation) {
    return ((SqlCall) setOperation).getOperator().getName();
  }

  /** The operands of a chain of one operator, gathered without recursion since it may be long. */
  private static List<SqlNode> operands(SqlCall setOperation) {
    Deque<SqlNode> operands = new ArrayDeque<>();
    SqlNode left = setOperation;
    while (left.isA(SqlKind.SET_QUERY) && operator(left).equals(operator(setOperation))) {
      operands.addFirst(((SqlCall) left).operand(1));
      left = ((SqlCall) left).operand(0);
    }
    operands.addFirst(left);
    return List.copyOf(operands);
  }

  private Query combined(String operator, List<Query> operands) {
    checkWidths(operator, operands);
    List<Column> first = operands.get(0).columns();
    List<Column> columns =
        IntStream.range(0, first.size())
            .mapToObj(
                i ->
                    new Column(
                        first.get(i).name(),
                        binding.rules.commonType(
                            operands.stream().map(operand -> output(operand, i)).toList(),
                            operator.replace(" ALL", ""))))
            .toList();
    return new Duplicates(binding)
        .of(
            new Query.SetOperation(
                columns,
                operator,
                operands.stream()
                    .map(
                        operand ->
                            Layers.converted(
                                binding,
                                operand,
                                (index, item) ->
                                    binding.rules.converted(item, columns.get(index).type())))
                    .toList()));
  }

  private static Expr output(Query query, int index) {
    return query instanceof Query.Select select
        ? select.items().get(index)
        : new Expr.Variable(0, query.columns().get(index).type());
  }

  private void checkWidths(String operator, List<Query> operands) {
    if (operands.stream()
        .anyMatch(operand -> operand.columns().size() != operands.get(0).columns().size())) {
      throw new GatewayException(
          binding.code(ErrorCode.SYNTAX_ERROR, ErrorCode.CARDINALITY_VIOLATION),
          "each " + operator.replace(" ALL", "") + " query must have the same number of columns");
    }
  }

  private Query values(Syntax.Values values, Scope scope) {
    ExpressionBinder expressions = new ExpressionBinder(binding, Clause.of("VALUES", scope));
    int width = width(values);
    List<List<Expr>> rows = values.rows().stream().map(expressions::bindAll).toList();
    List<Column> columns =
        IntStream.range(0, width)
            .mapToObj(
                i ->
                    new Column(
                        binding.follows(Convention.NAMELESS_COLUMNS) ? "" : "column" + (i + 1),
                        binding.rules.commonType(
                            rows.stream().map(row -> row.get(i)).toList(), "VALUES")))
            .toList();
    return new Query.Values(
        columns,
        rows.stream()
            .map(
                row ->
                    IntStream.range(0, width)
                        .mapToObj(i -> binding.rules.converted(row.get(i), columns.get(i).type()))
                        .toList())
            .toList());
  }

  static int width(Syntax.Values values) {
    int width = values.rows().get(0).size();
    if (values.rows().stream().anyMatch(row -> row.size() != width)) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "VALUES lists must all be the same length");
    }
    return width;
  }
}
