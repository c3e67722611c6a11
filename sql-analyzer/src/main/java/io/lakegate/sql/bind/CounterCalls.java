package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.Counter;
import io.lakegate.api.table.Counters;
import io.lakegate.api.table.Restriction;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.function.Identifiers;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;

/** Binds the uses of columns' counters, among them PostgreSQL's functions on sequences. */
final class CounterCalls {
  private static final Expr NO_VALUE = new Expr.Literal(DataType.BIGINT, null);

  private final Binding binding;

  /** The tables whose counters a function moves, which makes even a query a write. */
  private final Set<TableName> moved = new LinkedHashSet<>();

  private boolean called;

  CounterCalls(Binding binding) {
    this.binding = binding;
  }

  Expr use(Counters.Use use, TableName table, int fieldId, Counter counter, Expr value) {
    return call(counters().handle(table, fieldId, counter), use, value);
  }

  /** Empty for anything but a call of a function on sequences. */
  Optional<Expr> bind(ExpressionBinder expressions, SqlNode node) {
    if (!(SyntaxNode.of(node) instanceof Syntax.Call call)
        || !Set.of("nextval/1", "currval/1", "lastval/0", "setval/2", "setval/3")
            .contains(call.simpleName() + "/" + call.arguments().size())) {
      return Optional.empty();
    } else if (binding.isStored()) {
      throw Errors.unsupported(
              call.simpleName() + " cannot be part of a view, a constraint or a default")
          .withHint("A column's whole default can be nextval of a sequence.");
    }
    called = true;
    List<SqlNode> arguments = call.arguments();
    if (arguments.isEmpty()) {
      return Optional.of(call(counters().handle(), Counters.Use.LATEST, NO_VALUE));
    }
    SqlNode written = arguments.get(0);
    while (SyntaxNode.of(written) instanceof Syntax.Cast cast) {
      written = cast.operand();
    }
    Expr name = expressions.as(written, DataType.TEXT, call.simpleName());
    Expr value =
        arguments.size() < 2
            ? NO_VALUE
            : expressions.as(arguments.get(1), DataType.BIGINT, "setval");
    Expr given =
        arguments.size() < 3
            ? Expr.Literal.TRUE
            : expressions.condition(arguments.get(2), "setval");
    if (name.isNullConstant() || name.anyMatch(Expr.Parameter.class::isInstance)) {
      return Optional.of(NO_VALUE);
    }
    SchemaObjects.Sequence sequence = sequence(name);
    TableName table = sequence.table().ref().name();
    BiFunction<Counters.Use, Expr, Expr> use =
        (how, with) -> use(how, table, sequence.column().id(), sequence.counter(), with);
    if (call.simpleName().equals("currval")) {
      return Optional.of(use.apply(Counters.Use.CURRENT, NO_VALUE));
    }
    moved.add(table);
    return Optional.of(
        arguments.size() == 1
            ? use.apply(Counters.Use.NEXT, NO_VALUE)
            : Conditions.choice(
                List.of(given, Conditions.not(given)),
                List.of(
                    use.apply(Counters.Use.SET_LAST, value),
                    use.apply(Counters.Use.SET_NEXT, value)),
                NO_VALUE));
  }

  /**
   * The one row of a sequence that is read as a table. Finding one reads a schema's definitions, so
   * a mistyped table's name is not taken for one.
   */
  Optional<Query> row(List<String> name) {
    if (!binding.asksForLastValue && !name.get(name.size() - 1).endsWith("_seq")) {
      return Optional.empty();
    }
    return new SchemaObjects(binding).sequence(name).map(this::row);
  }

  private Query row(SchemaObjects.Sequence sequence) {
    Restriction restriction = sequence.table().schema().restriction();
    if (restriction != null && !restriction.rows().conditions().isEmpty()) {
      throw new GatewayException(
          ErrorCode.INSUFFICIENT_PRIVILEGE,
          "sequence \"" + sequence.counter().name() + "\" counts rows that are hidden from you");
    }
    called = true;
    TableName table = sequence.table().ref().name();
    Function<Counters.Use, Expr> read =
        how -> use(how, table, sequence.column().id(), sequence.counter(), NO_VALUE);
    Expr isCalled =
        binding.comparisons.compare(
            ScanFilter.Operator.EQ, read.apply(Counters.Use.IS_CALLED), Expr.Literal.of(1));
    return Query.Select.of(
        List.of(
            new Column("last_value", DataType.BIGINT),
            new Column("log_cnt", DataType.BIGINT),
            new Column("is_called", DataType.BOOLEAN)),
        List.of(
            read.apply(Counters.Use.LAST_VALUE), new Expr.Literal(DataType.BIGINT, 0L), isCalled),
        null,
        Expr.Literal.TRUE);
  }

  private SchemaObjects.Sequence sequence(Expr name) {
    if (!(name instanceof Expr.Literal literal && literal.value() instanceof String text)) {
      throw Errors.unsupported("the name of a sequence must be a constant");
    }
    return Optional.of(Identifiers.parse(text))
        .filter(parts -> !parts.isEmpty())
        .flatMap(new SchemaObjects(binding)::sequence)
        .orElseThrow(
            () ->
                new GatewayException(
                        ErrorCode.UNDEFINED_TABLE, "relation \"" + text + "\" does not exist")
                    .withHint("A sequence exists only as that of a column."));
  }

  /** Whether the statement calls such a function, which only the embedded engine can answer. */
  boolean areCalled() {
    return called;
  }

  /** The statement, as one that also writes the tables whose counters it moves. */
  BoundStatement classified(BoundStatement bound) {
    if (moved.isEmpty()) {
      return bound;
    }
    return new BoundStatement(
        bound.statement(),
        bound.kind().writes() ? bound.kind() : StatementKind.UPDATE,
        bound.reads(),
        bound.columns(),
        Stream.concat(bound.written().stream(), moved.stream()).distinct().toList());
  }

  private Expr call(String handle, Counters.Use use, Expr value) {
    return binding.calls.call(
        "_number",
        Expr.Literal.of(handle),
        Expr.Literal.of(use.name()),
        binding.casts.to(value, DataType.BIGINT));
  }

  private Counters counters() {
    return binding
        .context
        .tables()
        .counters()
        .orElseThrow(() -> Errors.unsupported("there are no sequences here"));
  }
}
