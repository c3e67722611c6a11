package io.lakegate.sql.bind;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TypeNames;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;

/**
 * Spark's rules, for the query of a view. This is an allow-list: a construct is bound only for the
 * types on which its answer has been compared with the engine's, and the message of a refusal names
 * it.
 */
final class SparkRules implements Rules {
  /** These mean what they do in PostgreSQL, once the types of their operands have passed. */
  private static final Set<SqlKind> SAME =
      Set.of(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.CASE,
          SqlKind.IN,
          SqlKind.BETWEEN,
          SqlKind.EXISTS,
          SqlKind.IS_DISTINCT_FROM);

  private final Binding binding;

  private final SparkNumbers numbers;
  private final SparkCasts casts;
  private final SparkCalls calls;

  SparkRules(Binding binding) {
    this.binding = binding;

    this.numbers = new SparkNumbers(binding);
    this.casts = new SparkCasts(binding);
    this.calls = new SparkCalls(binding, numbers);
  }

  static GatewayException refusal(String what, List<Expr> operands) {
    return Errors.unsupported(
        operands.stream()
            .map(operand -> TypeNames.shown(operand.type()))
            .collect(Collectors.joining(", ", what + " on (", ")")));
  }

  @Override
  public Set<Convention> conventions() {
    return Set.of(
        Convention.CASELESS_COLUMNS,
        Convention.HAVING_ON_OUTPUT,
        Convention.ORDER_ON_OUTPUT,
        Convention.NO_ROW_VALUES);
  }

  @Override
  public void admit(SqlNode node) {
    Syntax syntax = SyntaxNode.of(node);
    String refused = null;
    if (syntax instanceof Syntax.TableFunction || syntax instanceof Syntax.Sample) {
      refused = "a function or a sample in FROM";
    } else if (syntax instanceof Syntax.Table table && table.version() != null) {
      refused = "AS OF";
    } else if (node instanceof SqlWith with
        && with.withList.stream().anyMatch(item -> ((SqlWithItem) item).recursive.booleanValue())) {
      refused = "WITH RECURSIVE";
    } else if (node instanceof SqlJoin join
        && join.getJoinType() == JoinType.COMMA
        && keepsRight(join.getRight())) {
      refused = "a comma before this kind of JOIN";
    } else if (syntax instanceof Syntax.Select select && !select.distinctOn().isEmpty()) {
      refused = "DISTINCT ON";
    } else if (syntax instanceof Syntax.Select select
        && select.groupBy() != null
        && select.groupBy().stream().anyMatch(SparkRules::isGroupingSet)) {
      // Spark gives no total of no rows.
      refused = "grouping sets";
    }
    if (refused != null) {
      throw Errors.unsupported(refused);
    }
  }

  /** In Spark a comma binds as tightly as JOIN, which shows only in such a join. */
  private static boolean keepsRight(SqlNode source) {
    return source instanceof SqlJoin join
        && (join.getJoinType() == JoinType.RIGHT
            || join.getJoinType() == JoinType.FULL
            || join.isNatural()
            || join.getConditionType() == JoinConditionType.USING
            || keepsRight(join.getLeft()));
  }

  private static boolean isGroupingSet(SqlNode key) {
    return key.isA(Set.of(SqlKind.ROLLUP, SqlKind.CUBE, SqlKind.GROUPING_SETS, SqlKind.ROW))
        || key instanceof SqlNodeList;
  }

  @Override
  public Optional<Expr> bind(ExpressionBinder expressions, SqlNode node) {
    Syntax syntax = SyntaxNode.of(node);
    if (node instanceof SqlIdentifier
        || node instanceof SqlLiteral
        || SyntaxNode.isQuery(node)
        || syntax instanceof Syntax.Is
        || syntax instanceof Syntax.Field
        || (syntax instanceof Syntax.Quantified in
            && SyntaxNode.isQuery(in.right())
            && in.symbol().equals("=")
            && !in.all())
        || SAME.contains(node.getKind())) {
      return Optional.empty();
    } else if (syntax instanceof Syntax.Numeral number) {
      return Optional.of(numbers.constant(number.digits()));
    } else if (syntax instanceof Syntax.Text text) {
      return Optional.of(Expr.Literal.of(text.value()));
    } else if (syntax instanceof Syntax.Cast cast) {
      return Optional.of(casts.written(expressions.bind(cast.operand()), cast.type()));
    } else if (syntax instanceof Syntax.Call call) {
      return Optional.of(calls.bind(expressions, call));
    } else if (syntax instanceof Syntax.Operator operator) {
      return Optional.of(operator(expressions, operator));
    }
    throw Errors.unsupported(
        "an expression of the kind "
            + (syntax == null ? node.getKind().name() : syntax.getClass().getSimpleName())
                .toLowerCase(Locale.ROOT));
  }

  private Expr operator(ExpressionBinder expressions, Syntax.Operator operator) {
    String symbol = operator.symbol();
    List<SqlNode> nodes = operator.operands();
    SqlNode last = nodes.get(nodes.size() - 1);
    if (nodes.size() == 2 && SyntaxNode.of(last) instanceof Syntax.QualifiedInterval interval) {
      return casts.shifted(expressions.bind(nodes.get(0)), symbol, interval);
    } else if (symbol.equals("~~") || symbol.equals("!~~")) {
      return like(expressions, symbol, nodes);
    }
    List<Expr> operands = expressions.bindAll(nodes);
    Operator comparison = Comparisons.operator(symbol);
    if ((comparison != null || symbol.equals("<=>"))
        && last.isA(Set.of(SqlKind.IN, SqlKind.BETWEEN))) {
      throw Errors.unsupported("a comparison with IN or BETWEEN to its right");
    } else if (comparison != null) {
      return binding.comparisons.compare(comparison, operands.get(0), operands.get(1));
    }
    return switch (symbol) {
      case "<=>" -> binding.comparisons.same(operands.get(0), operands.get(1));
      case "||" -> calls.scalar("concat", operands);
      default -> numbers.operator(symbol, nodes, operands);
    };
  }

  private Expr like(ExpressionBinder expressions, String symbol, List<SqlNode> nodes) {
    List<Expr> pattern =
        SyntaxNode.of(nodes.get(1)) instanceof Syntax.Call call
                && call.simpleName().equals("like_escape")
            ? expressions.bindAll(call.arguments())
            : List.of(expressions.bind(nodes.get(1)), Expr.Literal.of("\\"));
    List<Expr> operands = List.of(expressions.bind(nodes.get(0)), pattern.get(0));
    if (!operands.stream().allMatch(operand -> operand.type().kind().isString())) {
      throw refusal("LIKE", operands);
    }
    return binding.calls.call(symbol, operands.get(0), binding.calls.call("like_escape", pattern));
  }

  @Override
  public Expr call(String name, List<Expr> arguments, Modifiers modifiers) {
    return calls.aggregate(name, arguments, modifiers);
  }

  @Override
  public Expr required(Expr value, DataType type, String clause) {
    return binding.postgresRules.required(value, type, clause);
  }

  @Override
  public Expr assigned(Expr value, TableColumn column) {
    return binding.postgresRules.assigned(value, column);
  }

  @Override
  public DataType commonType(List<Expr> values, String construct) {
    List<Expr> typed = values.stream().filter(each -> !each.type().is(TypeKind.UNKNOWN)).toList();
    if (!areAlike(typed)) {
      throw refusal(construct, typed);
    }
    return binding.casts.commonType(numbers.asDecimals(values), construct);
  }

  /** Spark widens a real otherwise than PostgreSQL does, and turns numbers into text. */
  private static boolean areAlike(List<Expr> values) {
    Set<TypeKind> kinds =
        values.stream().map(value -> value.type().kind()).collect(Collectors.toSet());
    return kinds.size() <= 1
        || kinds.stream().allMatch(TypeKind::isString)
        || kinds.stream().allMatch(TypeKind::isFloat)
        || kinds.stream().allMatch(kind -> kind.isNumber() && kind != TypeKind.REAL);
  }

  @Override
  public Expr converted(Expr value, DataType type) {
    return binding.casts.to(value, type);
  }

  @Override
  public List<Expr> comparable(List<Expr> given) {
    List<Expr> values = casts.besidePoints(given);
    List<Expr> typed = values.stream().filter(each -> !each.type().is(TypeKind.UNKNOWN)).toList();
    boolean points = typed.stream().allMatch(each -> TypeRules.isPoint(each.type().kind()));
    if (!(points || areAlike(typed))
        || typed.stream().anyMatch(each -> !each.type().fields().isEmpty())) {
      throw refusal("a comparison", typed);
    }
    return values;
  }

  @Override
  public List<Expr> paired(Expr left, Expr right) {
    return List.of(left, right);
  }

  @Override
  public Query shown(Query query) {
    return query;
  }

  @Override
  public String outputName(SqlNode item, Scope scope) {
    Syntax syntax = SyntaxNode.of(item);
    return item instanceof SqlIdentifier
            || syntax instanceof Syntax.Alias
            || syntax instanceof Syntax.Field
        ? OutputNames.of(item)
        : OutputNames.NONE;
  }
}
