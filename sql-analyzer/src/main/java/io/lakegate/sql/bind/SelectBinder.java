package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.tree.Trees;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds one {@code SELECT}, with the {@code ORDER BY} and {@code LIMIT} that belong to it. */
final class SelectBinder {
  private final Binding binding;
  private final Scope outer;
  private final @Nullable From from;
  private final Scope scope;
  private final List<Item> items = new ArrayList<>();

  /** An output column. Its value is bound when it is first needed, by the grouping or the list. */
  private static final class Item {
    final String name;
    final @Nullable SqlNode syntax;
    @Nullable Expr value;

    Item(String name, @Nullable SqlNode syntax, @Nullable Expr value) {
      this.name = name;
      this.syntax = syntax;
      this.value = value;
    }

    Expr value(ExpressionBinder expressions) {
      if (value == null) {
        value = expressions.bind(requireNonNull(syntax));
      }
      return value;
    }
  }

  SelectBinder(Binding binding, Scope outer, @Nullable SqlNode from) {
    this(binding, outer, from == null ? null : new FromBinder(binding, outer).bind(from, outer));
  }

  /** Selects from the rows of a query that is already bound. */
  SelectBinder(Binding binding, Scope outer, Query rows) {
    this(binding, outer, new FromBinder(binding, outer).derived(rows, false));
  }

  private SelectBinder(Binding binding, Scope outer, FromBinder.@Nullable Bound bound) {
    this.binding = binding;
    this.outer = outer;
    this.from = bound == null ? null : bound.from();
    this.scope = bound == null ? outer.with(List.of(), List.of()) : bound.in(outer);
  }

  /** The names that its {@code FROM} clause offers. */
  Scope scope() {
    return scope;
  }

  /** {@code SELECT *}. */
  Query all(Syntax.@Nullable Ordered ordering) {
    addColumns(scope.columns());
    return bind(
        new Syntax.Select(false, List.of(), List.of(), null, null, null, null, Map.of()), ordering);
  }

  Query bind(Syntax.Select select, Syntax.@Nullable Ordered ordering) {
    select.items().forEach(node -> binding.at(node, () -> addItem(node)));
    Expr where =
        new ExpressionBinder(binding, Clause.of("WHERE", scope)).condition(select.where(), "WHERE");
    ExpressionBinder keyBinder = new ExpressionBinder(binding, Clause.of("GROUP BY", scope));
    List<List<Expr>> sets =
        select.groupBy() == null
            ? List.of(List.of())
            : new GroupingSets(node -> groupKey(node, keyBinder)).of(select.groupBy());
    Clause.Level level =
        new Clause.Level(
            select.windows(),
            sets.stream().flatMap(List::stream).distinct().toList(),
            sources(from).collect(Collectors.toSet()));
    items.stream()
        .filter(
            item ->
                item.value != null
                    && !(item.value instanceof Expr.Literal)
                    && level.keys.contains(item.value))
        .forEach(item -> item.value = new Expr.GroupKey(requireNonNull(item.value)));

    ExpressionBinder outputs =
        new ExpressionBinder(
            binding, new Clause("SELECT", scope, EnumSet.allOf(Clause.Allowed.class), level, null));
    items.forEach(item -> item.value(outputs));
    Expr having =
        withAliases(
                new Clause("HAVING", scope, Set.of(Clause.Allowed.AGGREGATES), level, null),
                outputs,
                level.keys::contains)
            .condition(select.having(), "HAVING");
    if (binding.follows(Convention.DEPENDENT_COLUMNS)
        && sets.size() == 1
        && (level.aggregates || select.groupBy() != null)) {
      Set<Expr> fixed = FixedColumns.of(level.keys, from, where);
      items.stream()
          .filter(
              item ->
                  item.value instanceof Expr.ColumnRef column
                      && level.sources.contains(column.source())
                      && fixed.contains(column))
          .forEach(item -> item.value = binding.calls.call("min", item.value(outputs)));
    }
    ExpressionBinder sorting =
        withAliases(
            outputs.clause(), outputs, column -> !binding.follows(Convention.ORDER_ON_OUTPUT));
    List<SortKey> order =
        ordering == null
            ? List.of()
            : ordering.order().stream().map(node -> sortKey(node, sorting)).toList();
    List<Expr> distinctOn =
        select.distinctOn().stream()
            .map(node -> outputOrExpression(node, outputs, "DISTINCT ON"))
            .toList();

    List<Expr> values =
        items.stream()
            .map(item -> select.distinct() ? typed(item, outputs) : item.value(outputs))
            .toList();

    boolean grouped =
        level.aggregates
            || select.groupBy() != null
            || (select.having() != null && !binding.follows(Convention.HAVING_ON_OUTPUT));
    List<Column> columns =
        IntStream.range(0, values.size())
            .mapToObj(i -> new Column(items.get(i).name, values.get(i).type()))
            .toList();
    Query.Select bound =
        new Query.Select(
            columns,
            values,
            select.distinct(),
            from,
            grouped ? where : Conditions.and(where, having),
            grouped ? new Query.Grouping(sets, having) : null,
            binding.follows(Convention.SORTED_ROLLUP)
                    && sets.size() > 1
                    && order.isEmpty()
                    && !select.distinct()
                ? rolledUp(level.keys)
                : order,
            -1,
            0);
    if (grouped) {
      Stream.of(values, List.of(having), distinctOn, order.stream().map(SortKey::value).toList())
          .flatMap(List::stream)
          .forEach(value -> checkGrouped(value, level));
    }
    return new RowsKept(binding, outer).of(bound, distinctOn, ordering);
  }

  /** In MySQL an expression may name an output column, unless an input column of that name wins. */
  private ExpressionBinder withAliases(
      Clause clause, ExpressionBinder outputs, Predicate<Expr> inputWins) {
    return new ExpressionBinder(
        binding,
        clause,
        name ->
            !(binding.follows(Convention.HAVING_ON_OUTPUT)
                        || (binding.follows(Convention.ORDER_ON_OUTPUT)
                            && clause.equals(outputs.clause())))
                    || scope.columns().stream()
                        .anyMatch(
                            column ->
                                column.name().equalsIgnoreCase(name)
                                    && inputWins.test(column.value()))
                ? Optional.empty()
                : output(name, outputs, clause.name()));
  }

  /** MySQL gives the groups of a rollup in order, each total after its parts. */
  private List<SortKey> rolledUp(List<Expr> keys) {
    return keys.stream()
        .filter(key -> !(key instanceof Expr.Literal))
        .map(Expr.GroupKey::new)
        .flatMap(
            key ->
                Stream.of(
                    new SortKey(binding.calls.call("grouping", key), false, true),
                    new SortKey(key, false, true)))
        .toList();
  }

  private static Stream<Integer> sources(@Nullable From from) {
    return from instanceof From.Join join
        ? Stream.concat(sources(join.left()), sources(join.right()))
        : from instanceof From.Source source ? Stream.of(source.id()) : Stream.empty();
  }

  private boolean addItem(SqlNode node) {
    Syntax syntax = SyntaxNode.of(node);
    if (!(syntax instanceof Syntax.Star star)) {
      return items.add(
          new Item(
              binding.rules.outputName(node, scope),
              syntax instanceof Syntax.Alias alias ? alias.operand() : node,
              null));
    }
    if (star.of() == null && from == null) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "SELECT * with no tables specified is not valid");
    }
    return addColumns(star.of() == null ? scope.columns() : columnsOf(star.of()));
  }

  private List<Scope.Named> columnsOf(SqlNode owner) {
    if (owner instanceof SqlIdentifier name) {
      Optional<Scope.Relation> relation = scope.relation(name.names);
      if (relation.isPresent()
          || (name.isSimple()
              && scope
                  .column(name.getSimple(), binding.follows(Convention.CASELESS_COLUMNS))
                  .isEmpty())) {
        return relation.orElseThrow(() -> NestedValues.missingRelation(name.getSimple())).columns();
      }
    }
    ExpressionBinder expressions = new ExpressionBinder(binding, Clause.of("SELECT", scope));
    Expr struct = expressions.bind(owner);
    List<Column> fields =
        struct.type().is(TypeKind.STRUCT)
            ? struct.type().fields()
            : List.of(new Column("*", struct.type()));
    return fields.stream()
        .map(
            field ->
                new Scope.Named(
                    field.name(), new NestedValues(expressions).field(struct, field.name())))
        .toList();
  }

  private boolean addColumns(List<Scope.Named> columns) {
    return items.addAll(
        columns.stream()
            .map(
                column ->
                    new Item(
                        column.name(), null, NestedValues.servable(column.value(), column.name())))
            .toList());
  }

  private Expr typed(Item item, ExpressionBinder expressions) {
    item.value = binding.casts.typed(item.value(expressions));
    return item.value;
  }

  /** In {@code GROUP BY} an input column wins over an output column of the same name. */
  private Expr groupKey(SqlNode node, ExpressionBinder expressions) {
    boolean input =
        node instanceof SqlIdentifier name
            && name.isSimple()
            && Scope.find(
                    scope.columns(), name.getSimple(), binding.follows(Convention.CASELESS_COLUMNS))
                .isPresent();
    return input
            || (binding.follows(Convention.GROUP_ON_INPUT)
                && !(SyntaxNode.of(node) instanceof Syntax.Numeral))
        ? expressions.bind(node)
        : outputOrExpression(
            node,
            node instanceof SqlIdentifier || SyntaxNode.of(node) instanceof Syntax.Numeral
                ? expressions
                : withAliases(expressions.clause(), expressions, column -> true),
            "GROUP BY");
  }

  private SortKey sortKey(SqlNode node, ExpressionBinder expressions) {
    Syntax.SortKey key = (Syntax.SortKey) requireNonNull(SyntaxNode.of(node));
    return new SortKey(
        outputOrExpression(key.operand(), expressions, "ORDER BY"),
        key.descending(),
        key.nullsFirst());
  }

  private Expr outputOrExpression(SqlNode node, ExpressionBinder expressions, String clause) {
    Expr value =
        binding.at(
            node, () -> output(node, expressions, clause).orElseGet(() -> expressions.typed(node)));
    if (value.type().is(TypeKind.JSON)
        || (value.type().is(TypeKind.JSONB) && clause.equals("ORDER BY"))) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_FUNCTION, clause + " cannot be applied to type " + value.type())
          .at(SyntaxNode.position(node));
    }
    return value;
  }

  private Optional<Expr> output(SqlNode node, ExpressionBinder expressions, String clause) {
    Syntax syntax = SyntaxNode.of(node);
    if (syntax instanceof Syntax.Numeral number && number.digits().matches("-?\\d{1,9}")) {
      int position = Integer.parseInt(number.digits());
      if (position < 1 || position > items.size()) {
        throw new GatewayException(
            ErrorCode.INVALID_COLUMN_REFERENCE,
            clause + " position " + position + " is not in select list");
      }
      return Optional.of(typed(items.get(position - 1), expressions));
    }
    if (!binding.follows(Convention.GROUP_ON_INPUT)
        && (syntax instanceof Syntax.Numeral
            || syntax instanceof Syntax.Text
            || node instanceof SqlLiteral)) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "non-integer constant in " + clause);
    }
    return node instanceof SqlIdentifier name && name.isSimple()
        ? output(name.getSimple(), expressions, clause)
        : Optional.empty();
  }

  private Optional<Expr> output(String name, ExpressionBinder expressions, String clause) {
    List<Expr> named =
        items.stream()
            .filter(
                item ->
                    binding.follows(Convention.CASELESS_COLUMNS)
                        ? item.name.equalsIgnoreCase(name)
                        : item.name.equals(name))
            .map(item -> typed(item, expressions))
            .distinct()
            .toList();
    if (named.size() > 1) {
      throw new GatewayException(
          ErrorCode.AMBIGUOUS_COLUMN, clause + " \"" + name + "\" is ambiguous");
    }
    return named.stream().findFirst();
  }

  private void checkGrouped(Expr value, Clause.Level level) {
    if (value instanceof Expr.GroupKey
        || level.keys.contains(value)
        || (value instanceof Expr.Aggregate aggregate && aggregate.modifiers().window() == null)) {
      return;
    }
    if (value instanceof Expr.ColumnRef column && level.sources.contains(column.source())) {
      throw new GatewayException(
          ErrorCode.GROUPING_ERROR,
          "column \""
              + scope.nameOf(column).orElse(OutputNames.NONE)
              + "\" must appear in the GROUP BY clause or be used in an aggregate function");
    }
    if (value instanceof Expr.Subquery subquery) {
      Trees.outerReferences(subquery.query()).forEach(column -> checkGrouped(column, level));
    }
    value.children().forEach(child -> checkGrouped(child, level));
  }
}
