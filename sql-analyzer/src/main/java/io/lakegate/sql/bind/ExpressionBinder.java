package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.parse.TypeName;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.IntervalParser;
import io.lakegate.sql.value.Ordering;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlCase;
import org.jspecify.annotations.Nullable;

/** Binds the expressions of one clause. */
public final class ExpressionBinder {
  private final Binding binding;
  private final Clause clause;
  private final Function<String, Optional<Expr>> outputs;

  ExpressionBinder(Binding binding, Clause clause) {
    this(binding, clause, name -> Optional.empty());
  }

  /** The function gives the output column that a bare name stands for, if it stands for one. */
  ExpressionBinder(Binding binding, Clause clause, Function<String, Optional<Expr>> outputs) {
    this.binding = binding;
    this.outputs = outputs;
    this.clause = clause;
  }

  Binding binding() {
    return binding;
  }

  Clause clause() {
    return clause;
  }

  Rules rules() {
    return clause.rewrite() == null ? binding.rules : binding.postgresRules;
  }

  Comparisons comparisons() {
    return clause.rewrite() == null ? binding.comparisons : binding.postgresComparisons;
  }

  public Expr bind(SqlNode node) {
    if (clause.rewrite() != null) {
      return construct(node);
    }
    Expr bound = binding.at(node, () -> construct(node));
    binding.count(bound);
    return clause.level() == null ? bound : clause.level().asKey(bound);
  }

  public List<Expr> bindAll(List<SqlNode> nodes) {
    return nodes.stream().map(this::bind).toList();
  }

  /** Binds a lambda whose parameters have these types. They hide all else of their names. */
  public Expr.Lambda lambda(Syntax.Lambda lambda, List<DataType> types) {
    List<Expr.Local> parameters = new ArrayList<>();
    List<Scope.Named> names = new ArrayList<>();
    for (DataType type : types) {
      Expr.Local local = new Expr.Local(clause.scope().locals() + names.size(), type);
      parameters.add(local);
      names.add(new Scope.Named(lambda.names().get(names.size()), local));
    }
    Clause inside =
        new Clause(
            "a lambda", clause.scope().with(List.of(), names), Set.of(), clause.level(), null);
    Function<String, Optional<Expr>> visible =
        name -> lambda.names().contains(name) ? Optional.empty() : outputs.apply(name);
    return new Expr.Lambda(
        parameters, new ExpressionBinder(binding, inside, visible).bind(lambda.body()));
  }

  /** Binds a value that stands alone, so that a quoted constant is text. */
  Expr typed(SqlNode node) {
    return binding.casts.typed(bind(node));
  }

  /** A query that can refer to this clause's columns. */
  public Query subquery(SqlNode node) {
    binding.enclosing.push(clause);
    try {
      return binding.queries.bind(node, clause.scope());
    } finally {
      binding.enclosing.pop();
    }
  }

  /** The output column that a name stands for here, if it stands for one. */
  public Optional<Expr> output(String name) {
    return outputs.apply(name);
  }

  /** For another clause, in which the same names stand for output columns. */
  ExpressionBinder in(Clause inner) {
    return new ExpressionBinder(binding, inner, outputs);
  }

  public Expr condition(@Nullable SqlNode node, String construct) {
    return node == null ? Expr.Literal.TRUE : as(node, DataType.BOOLEAN, construct);
  }

  Expr as(SqlNode node, DataType type, String construct) {
    Expr value = bind(node);
    return binding.at(node, () -> rules().required(value, type, construct));
  }

  SortKey sortKey(SqlNode node) {
    Syntax.SortKey key = (Syntax.SortKey) requireNonNull(SyntaxNode.of(node));
    return new SortKey(typed(key.operand()), key.descending(), key.nullsFirst());
  }

  private Expr construct(SqlNode node) {
    Syntax syntax = SyntaxNode.of(node);
    Optional<Expr> own = rules().bind(this, node);
    if (own.isPresent()) {
      return own.get();
    } else if (node instanceof SqlIdentifier name) {
      return (name.isSimple() ? outputs.apply(name.getSimple()) : Optional.<Expr>empty())
          .orElseGet(() -> new NestedValues(this).column(name.names));
    } else if (SyntaxNode.isQuery(node)) {
      return new PredicateBinder(this).scalar(node);
    } else if (syntax instanceof Syntax.Numeral number) {
      return number(number.digits());
    } else if (syntax instanceof Syntax.Text text) {
      return new Expr.Literal(DataType.UNKNOWN, text.value());
    } else if (node instanceof SqlLiteral literal) {
      return literal.getValue() instanceof Boolean value
          ? Conditions.constant(value)
          : new Expr.Literal(DataType.UNKNOWN, null);
    } else if (node instanceof SqlDynamicParam parameter) {
      return clause.rewrite() != null
          ? clause.rewrite().operands().get(parameter.getIndex())
          : binding.parameters.get(parameter.getIndex() + 1, binding.conversions);
    } else if (syntax instanceof Syntax.QualifiedInterval interval) {
      return new Expr.Literal(
          DataType.INTERVAL, IntervalParser.parse(interval.text(), interval.from(), interval.to()));
    } else if (syntax instanceof Syntax.Operator operator) {
      return operator(operator);
    } else if (syntax instanceof Syntax.Call call) {
      return new CallBinder(this).bind(call);
    } else if (syntax instanceof Syntax.Cast cast) {
      return cast(cast);
    } else if (node instanceof SqlCase choice) {
      return choice(choice);
    } else if (syntax instanceof Syntax.Collate collate) {
      return collate(collate);
    }
    return new PredicateBinder(this)
        .bind(node)
        .or(() -> new NestedValues(this).bind(node))
        .orElseThrow(() -> misplaced(node));
  }

  private static GatewayException misplaced(SqlNode node) {
    if (node.getKind() == SqlKind.ROW) {
      return Errors.unsupported("a row value can only be compared or counted");
    }
    String what =
        node.getKind() == SqlKind.DEFAULT
            ? "DEFAULT"
            : SyntaxNode.of(node) instanceof Syntax.Star ? "*" : "a named argument";
    return new GatewayException(ErrorCode.SYNTAX_ERROR, what + " is not allowed in this context");
  }

  private Expr number(String digits) {
    boolean whole = digits.chars().allMatch(c -> c == '-' || (c >= '0' && c <= '9'));
    if (whole && digits.length() <= 20 && new BigInteger(digits).bitLength() < Long.SIZE) {
      return Expr.Literal.of(Long.parseLong(digits));
    }
    return Expr.Literal.of((BigDecimal) binding.conversions.parse(digits, DataType.NUMERIC));
  }

  private Expr operator(Syntax.Operator operator) {
    Operator comparison = Comparisons.operator(operator.symbol());
    List<SqlNode> operands = operator.operands();
    if (comparison == null) {
      return binding.calls.call(operator.symbol(), operands.stream().map(this::argument).toList());
    }
    List<Expr> left = fields(operands.get(0));
    return comparisons()
        .compare(
            comparison,
            left,
            operands.get(0).getKind() == SqlKind.ROW && SyntaxNode.isQuery(operands.get(1))
                ? new RowSubqueries(this).only(subquery(operands.get(1)), left.size())
                : fields(operands.get(1)));
  }

  /** The fields of a row that is written out, or else the one value. */
  List<Expr> fields(SqlNode node) {
    if (node.getKind() != SqlKind.ROW) {
      return List.of(bind(node));
    }
    return SyntaxNode.operands(node).stream()
        .flatMap(
            field ->
                SyntaxNode.of(field) instanceof Syntax.Star star && star.of() != null
                    ? new NestedValues(this)
                        .columnsOf(star.of()).stream()
                            .map(column -> NestedValues.servable(column.value(), column.name()))
                    : Stream.of(bind(field)))
        .toList();
  }

  private Expr cast(Syntax.Cast cast) {
    if (cast.operand().getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR
        && cast.type().dimensions() > 0) {
      DataType type = TypeRules.resolve(cast.type());
      TypeName element =
          new TypeName(cast.type().name(), cast.type().modifiers(), 0, cast.type().position());
      List<SqlNode> nodes = SyntaxNode.operands(cast.operand());
      List<Expr> elements =
          nodes.stream()
              .map(
                  each -> {
                    if (each.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
                      return cast(new Syntax.Cast(each, cast.type()));
                    }
                    Expr value = bind(each);
                    return binding.casts.written(
                        value, value.type().is(TypeKind.ARRAY) ? cast.type() : element);
                  })
              .toList();
      return elements.isEmpty()
          ? new Expr.Literal(type, List.of())
          : new Grids(binding).stacked(binding.calls.call("_array", elements), false);
    }
    if (cast.type().name().equals("jsonpath")) {
      throw Errors.unsupported("a jsonpath can only be the argument of a function or an operator");
    }
    return binding.casts.written(bind(cast.operand()), cast.type());
  }

  /** A JSON path is carried as its text, which is not the one that PostgreSQL would show. */
  Expr argument(SqlNode node) {
    return SyntaxNode.of(node) instanceof Syntax.Cast cast && cast.type().name().equals("jsonpath")
        ? binding.casts.typed(bind(cast.operand()))
        : bind(node);
  }

  private Expr choice(SqlCase choice) {
    Expr subject = choice.getValueOperand() == null ? null : typed(choice.getValueOperand());
    List<Expr> tests =
        choice.getWhenOperands().stream()
            .map(when -> subject == null ? condition(when, "CASE/WHEN") : bind(when))
            .toList();
    List<Expr> results = new ArrayList<>(bindAll(choice.getThenOperands()));
    results.add(
        choice.getElseOperand() == null
            ? new Expr.Literal(DataType.UNKNOWN, null)
            : bind(choice.getElseOperand()));
    if (clause.rewrite() == null
        && Stream.of(tests, results, Stream.ofNullable(subject).toList())
            .flatMap(List::stream)
            .anyMatch(Expr::returnsSet)) {
      throw Errors.unsupported("set-returning functions are not allowed in CASE");
    }
    DataType type = rules().commonType(results, "CASE");
    results.replaceAll(result -> rules().converted(result, type));
    int count = tests.size();
    if (subject == null) {
      return Conditions.choice(tests, results.subList(0, count), results.get(count));
    }
    if (!subject.isVolatile()) {
      return Conditions.choice(
          equalities(subject, tests), results.subList(0, count), results.get(count));
    }
    // A volatile subject must be computed once, at the price of computing every branch.
    List<Expr> operands =
        Stream.of(List.of(subject), tests, results).flatMap(List::stream).toList();
    return binding.calls.sharing(
        operands,
        shared ->
            Conditions.choice(
                equalities(shared.get(0), shared.subList(1, count + 1)),
                shared.subList(count + 1, 2 * count + 1),
                shared.get(2 * count + 1)));
  }

  private List<Expr> equalities(Expr subject, List<Expr> values) {
    return values.stream()
        .map(value -> comparisons().compare(Operator.EQ, subject, value))
        .toList();
  }

  private Expr collate(Syntax.Collate collate) {
    Ordering.requireBytewise(collate.collation().names.get(collate.collation().names.size() - 1));
    return typed(collate.operand());
  }
}
