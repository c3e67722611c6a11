package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Operators;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Records;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.jspecify.annotations.Nullable;

/** Binds logic, tests, and comparisons with lists, arrays and subqueries. */
final class PredicateBinder {
  private final ExpressionBinder expressions;
  private final Binding binding;

  PredicateBinder(ExpressionBinder expressions) {
    this.expressions = expressions;
    this.binding = expressions.binding();
  }

  /** Empty if the construct is none of these. */
  Optional<Expr> bind(SqlNode node) {
    Syntax syntax = SyntaxNode.of(node);
    if (syntax instanceof Syntax.Is is) {
      return Optional.of(is(is));
    } else if (syntax instanceof Syntax.Quantified quantified) {
      return Optional.of(
          SyntaxNode.isQuery(quantified.right()) ? overQuery(quantified) : overArray(quantified));
    }
    return node instanceof SqlCall call ? Optional.ofNullable(standard(call)) : Optional.empty();
  }

  private @Nullable Expr standard(SqlCall call) {
    return switch (call.getKind()) {
      case AND -> Conditions.and(terms(call));
      case OR -> Conditions.or(terms(call));
      case NOT -> not(call, call.operand(0));
      case IS_DISTINCT_FROM ->
          distinct(expressions.fields(call.operand(0)), expressions.fields(call.operand(1)));
      case BETWEEN -> between(call);
      case IN -> in(expressions.fields(call.operand(0)), call.operand(1));
      case EXISTS -> new Expr.Exists(subquery(call.operand(0)));
      case OVERLAPS -> overlaps(period(call.operand(0)), period(call.operand(1)));
      default -> null;
    };
  }

  private List<Expr> terms(SqlCall logic) {
    return logic.getOperandList().stream()
        .map(term -> expressions.condition(term, logic.getKind().name()))
        .toList();
  }

  private Query subquery(SqlNode node) {
    return expressions.subquery(node);
  }

  Expr scalar(SqlNode node) {
    Query query = subquery(node);
    if (query.columns().size() != 1) {
      throw new GatewayException(
          binding.code(ErrorCode.SYNTAX_ERROR, ErrorCode.CARDINALITY_VIOLATION),
          "subquery must return only one column");
    }
    return new Expr.Scalar(query, query.columns().get(0).type());
  }

  /**
   * A row {@code IS NOT NULL} only if none of its fields is null. Unlike a {@code NOT} in front,
   * that one has the position of its test.
   */
  private Expr not(SqlNode negation, SqlNode operand) {
    if (SyntaxNode.position(negation) == SyntaxNode.position(operand)
        && SyntaxNode.of(operand) instanceof Syntax.Is is
        && is.test().equals("null")
        && (is.operand().getKind() == SqlKind.ROW || !binding.follows(Convention.NO_ROW_VALUES))) {
      return Conditions.and(
          tested(is).stream().map(field -> Conditions.not(Conditions.isNull(field))).toList());
    }
    return Conditions.not(expressions.condition(operand, "NOT"));
  }

  private List<Expr> tested(Syntax.Is is) {
    List<Expr> values = expressions.fields(is.operand());
    return is.operand().getKind() == SqlKind.ROW
        ? values
        : new RowValues(binding).spread(values.get(0));
  }

  private Expr is(Syntax.Is is) {
    if (is.test().equals("null")) {
      return Conditions.and(tested(is).stream().map(Conditions::isNull).toList());
    }
    Expr operand = expressions.condition(is.operand(), "IS " + is.test().toUpperCase(Locale.ROOT));
    return is.test().equals("unknown")
        ? Conditions.isNull(operand)
        : binding.calls.call(
            "coalesce",
            is.test().equals("true") ? operand : Conditions.not(operand),
            Expr.Literal.FALSE);
  }

  private Expr distinct(List<Expr> first, List<Expr> second) {
    List<Expr> left = new RowValues(binding).comparedWith(first, second);
    List<Expr> right = new RowValues(binding).comparedWith(second, first);
    if (left.size() != right.size()) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "unequal number of entries in row expressions");
    }
    return Conditions.not(
        Conditions.and(
            IntStream.range(0, left.size())
                .mapToObj(i -> expressions.comparisons().same(left.get(i), right.get(i)))
                .toList()));
  }

  private Expr between(SqlCall between) {
    List<Expr> value = expressions.fields(between.operand(0));
    List<Expr> low = expressions.fields(between.operand(1));
    List<Expr> high = expressions.fields(between.operand(2));
    Expr ascending = within(value, low, high);
    return ((SqlBetweenOperator) between.getOperator()).flag == SqlBetweenOperator.Flag.SYMMETRIC
        ? Conditions.or(ascending, within(value, high, low))
        : ascending;
  }

  private Expr within(List<Expr> value, List<Expr> low, List<Expr> high) {
    return Conditions.and(
        expressions.comparisons().compare(Operator.GE, value, low),
        expressions.comparisons().compare(Operator.LE, value, high));
  }

  private Expr in(List<Expr> operand, SqlNodeList values) {
    if (operand.size() == 1 && !Records.is(operand.get(0).type())) {
      return expressions.comparisons().in(operand.get(0), expressions.bindAll(values));
    }
    return Conditions.or(
        values.stream()
            .map(
                row ->
                    expressions
                        .comparisons()
                        .compare(Operator.EQ, operand, expressions.fields(row)))
            .toList());
  }

  private Expr overQuery(Syntax.Quantified quantified) {
    return overRows(
        expressions.fields(quantified.left()), quantified, subquery(quantified.right()));
  }

  /** {@code ALL} is {@code NOT ANY} of the opposite comparison. */
  private Expr overRows(List<Expr> given, Syntax.Quantified quantified, Query query) {
    Operator written = Comparisons.operator(quantified.symbol());
    if (written == null) {
      throw Errors.unsupported(
          "the operator "
              + quantified.symbol()
              + " with ANY or ALL needs an array: use ARRAY(SELECT …)");
    }
    Operator operator = quantified.all() ? Operators.negated(written) : written;
    List<Expr> left =
        new RowValues(binding).comparedWith(given, new From.Derived(0, query, false).columnRefs());
    RowSubqueries several = new RowSubqueries(expressions);
    several.requireWidth(query, left.size());
    if (left.size() > 1 && (operator != Operator.EQ || !Trees.outerReferences(query).isEmpty())) {
      Expr any = several.any(left, operator, query);
      return quantified.all() ? Conditions.not(any) : any;
    }
    From.Derived rows = new From.Derived(binding.newId(), query, false);
    List<List<Expr>> pairs =
        IntStream.range(0, left.size())
            .mapToObj(
                i ->
                    expressions
                        .comparisons()
                        .aligned(List.of(left.get(i), rows.columnRefs().get(i)), operator))
            .toList();
    List<Expr> right = pairs.stream().map(pair -> pair.get(1)).toList();
    Expr any =
        new Expr.Any(
            pairs.stream().map(pair -> pair.get(0)).toList(),
            operator,
            right.equals(rows.columnRefs()) ? query : Layers.over(rows, right));
    return quantified.all() ? Conditions.not(any) : any;
  }

  private Expr overArray(Syntax.Quantified quantified) {
    Expr left = expressions.bind(quantified.left());
    Expr right = expressions.bind(quantified.right());
    Expr array =
        new Grids(binding)
            .flat(
                right.type().is(TypeKind.UNKNOWN)
                    ? binding.casts.to(
                        right,
                        Grids.target(
                            right,
                            DataType.array(TypeRules.unbounded(binding.casts.typed(left).type()))))
                    : right);
    if (!array.type().is(TypeKind.ARRAY)) {
      throw new GatewayException(
          ErrorCode.WRONG_OBJECT_TYPE, "op ANY/ALL (array) requires array on right side");
    }
    Operator comparison = Comparisons.operator(quantified.symbol());
    boolean membership = comparison == (quantified.all() ? Operator.NE : Operator.EQ);
    List<Expr> elements = elements(array);
    if (membership) {
      Expr in =
          elements != null
              ? expressions.comparisons().in(left, elements)
              : binding.calls.call(
                  "_contains",
                  matchable(array),
                  matchable(
                      left.type().is(TypeKind.UNKNOWN) && JsonKeys.isIn(array.type())
                          ? binding.casts.to(left, array.type().element())
                          : left));
      return quantified.all() ? Conditions.not(in) : in;
    }
    if (elements != null) {
      return binding.calls.once(
          List.of(left),
          elements,
          (value, all) -> {
            List<Expr> tests =
                all.stream()
                    .map(
                        element ->
                            comparison == null
                                ? binding.casts.required(
                                    binding.calls.call(quantified.symbol(), value.get(0), element),
                                    DataType.BOOLEAN,
                                    "ANY")
                                : expressions
                                    .comparisons()
                                    .compare(comparison, value.get(0), element))
                    .toList();
            return quantified.all() ? Conditions.and(tests) : Conditions.or(tests);
          });
    }
    if (comparison == null) {
      return overElements(left, quantified, array);
    }
    From.Unnest rows = new From.Unnest(binding.newId(), List.of(array), false);
    Query query =
        Layers.over(rows, List.of(new Expr.ColumnRef(rows.id(), 1, array.type().element())));
    return Conditions.choice(
        List.of(Conditions.isNull(array)),
        List.of(new Expr.Literal(DataType.BOOLEAN, null)),
        overRows(List.of(left), quantified, query));
  }

  private Expr matchable(Expr value) {
    return new JsonKeys(binding).matchable(value);
  }

  /** For an operator such as {@code LIKE}, which no engine can apply to a subquery's rows. */
  private Expr overElements(Expr left, Syntax.Quantified quantified, Expr array) {
    Expr.Local element =
        new Expr.Local(expressions.clause().scope().locals(), array.type().element());
    Expr tested = left instanceof Expr.Literal ? left : new Expr.Variable(1, left.type());
    Expr test =
        binding.casts.required(
            binding.calls.call(quantified.symbol(), tested, element), DataType.BOOLEAN, "ANY");
    Expr results =
        binding.calls.call(
            "_each", new Expr.Variable(0, array.type()), new Expr.Lambda(List.of(element), test));
    Expr decided =
        binding.calls.call(
            "_contains",
            new Expr.Let(List.of(array, binding.casts.typed(left)), results),
            Conditions.constant(!quantified.all()));
    return quantified.all() ? Conditions.not(decided) : decided;
  }

  /** The elements of an array that is written out, or else null. */
  static @Nullable List<Expr> elements(Expr array) {
    if (array instanceof Expr.Literal literal && literal.value() instanceof List<?> values) {
      return values.stream()
          .<Expr>map(value -> new Expr.Literal(array.type().element(), value))
          .toList();
    }
    if (array instanceof Expr.Parameter) {
      return List.of(new Expr.Variable(0, array.type().element()));
    }
    return array instanceof Expr.Call call && call.is("_array") ? call.children() : null;
  }

  private List<Expr> period(SqlNode node) {
    List<Expr> ends = expressions.fields(node);
    if (ends.size() != 2) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "each side of OVERLAPS needs two values");
    }
    return ends.get(1).type().is(TypeKind.INTERVAL)
        ? List.of(ends.get(0), binding.calls.call("+", ends))
        : ends;
  }

  /** Periods include their start but not their end. A null end leaves the later end unknown. */
  private Expr overlaps(List<Expr> first, List<Expr> second) {
    List<Expr> ends =
        Stream.of(first, second)
            .flatMap(
                period ->
                    Stream.of(
                        binding.calls.call("least", period),
                        binding.calls.sql(
                            "case when $1 > $2 then $1 when $1 <= $2 then $2 end", period, null)))
            .toList();
    return binding.calls.sql(
        "case when $1 > $3 then $1 < $4 or null and $2 is null when $1 < $3 then $3 < $2 or null and $4 is null when $2 is not null and $4 is not null then true end",
        ends,
        null);
  }
}
