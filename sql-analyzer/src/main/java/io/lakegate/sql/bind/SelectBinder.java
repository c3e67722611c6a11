package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Column;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.SortKey;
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
  private final List<SelectItem> items = new ArrayList<>();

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
        Conditions.filtering(
            new ExpressionBinder(binding, Clause.of("WHERE", scope))
                .condition(select.where(), "WHERE"));
    ExpressionBinder keyBinder = new ExpressionBinder(binding, withSets("GROUP BY"));
    GroupKeys keys = new GroupKeys(binding, items, from);
    List<List<Expr>> sets =
        select.groupBy() == null
            ? List.of(List.of())
            : keys.sets(select.groupBy(), node -> groupKey(node, keyBinder));
    Clause.Level level =
        new Clause.Level(
            select.windows(),
            sets.stream().flatMap(List::stream).distinct().toList(),
            Stream.ofNullable(keys.from())
                .flatMap(all -> all.sources().stream())
                .map(From.Source::id)
                .collect(Collectors.toSet()));
    level.unnested.putAll(keys.unnested());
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
    keys.matchConstants();
    Expr having =
        withAliases(
                new Clause("HAVING", scope, Set.of(Clause.Allowed.AGGREGATES), level, null),
                outputs,
                level.keys::contains)
            .condition(select.having(), "HAVING");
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
    From marked = keys.from() == null ? null : binding.marks.added(keys.from());
    Query.Select bound =
        new Query.Select(
            columns,
            values,
            select.distinct(),
            marked,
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
    GroupedRows.Parts parts = new GroupedRows.Parts(bound, distinctOn);
    if (grouped) {
      parts =
          GroupedRows.of(
              binding, new GroupCheck(binding, scope, level).completed(parts, keys.from()), level);
    }
    return new RowsKept(binding, outer).of(parts.select(), parts.distinctOn(), ordering);
  }

  private Clause withSets(String name) {
    return new Clause(name, scope, Set.of(Clause.Allowed.SETS), null, null);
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
                : output(name, outputs, clause.name()).map(item -> typed(item, outputs)));
  }

  /** MySQL gives the groups of a rollup in order, each total after its parts. */
  private List<SortKey> rolledUp(List<Expr> keys) {
    return keys.stream()
        .map(Expr.GroupKey::new)
        .flatMap(
            key ->
                Stream.of(
                    new SortKey(binding.calls.call("grouping", key), false, true),
                    new SortKey(key, false, true)))
        .toList();
  }

  private boolean addItem(SqlNode node) {
    Syntax syntax = SyntaxNode.of(node);
    if (!(syntax instanceof Syntax.Star star)) {
      return items.add(
          new SelectItem(
              binding.rules.outputName(node, scope),
              syntax instanceof Syntax.Alias alias ? alias.operand() : node,
              null));
    }
    if (star.of() == null && from == null) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "SELECT * with no tables specified is not valid");
    }
    return addColumns(
        star.of() == null
            ? scope.columns()
            : new NestedValues(new ExpressionBinder(binding, withSets("SELECT")))
                .columnsOf(star.of()));
  }

  private boolean addColumns(List<Scope.Named> columns) {
    return items.addAll(
        columns.stream()
            .map(
                column ->
                    new SelectItem(
                        column.name(), null, NestedValues.servable(column.value(), column.name())))
            .toList());
  }

  private Expr typed(SelectItem item, ExpressionBinder expressions) {
    item.value = binding.casts.typed(item.value(expressions));
    return item.value;
  }

  /** In {@code GROUP BY} an input column wins over an output column of the same name. */
  private GroupKeys.Key groupKey(SqlNode node, ExpressionBinder expressions) {
    boolean input =
        node instanceof SqlIdentifier name
            && name.isSimple()
            && Scope.find(
                    scope.columns(), name.getSimple(), binding.follows(Convention.CASELESS_COLUMNS))
                .isPresent();
    boolean numeral = SyntaxNode.of(node) instanceof Syntax.Numeral;
    if (input || (binding.follows(Convention.GROUP_ON_INPUT) && !numeral)) {
      return new GroupKeys.Key(expressions.bind(node), null);
    }
    ExpressionBinder binder =
        numeral || node instanceof SqlIdentifier
            ? expressions
            : withAliases(expressions.clause(), expressions, column -> true);
    return binding.at(
        node,
        () ->
            output(node, binder, "GROUP BY")
                .map(item -> new GroupKeys.Key(typed(item, binder), item))
                .orElseGet(() -> new GroupKeys.Key(binder.typed(node), null)));
  }

  private SortKey sortKey(SqlNode node, ExpressionBinder expressions) {
    Syntax.SortKey key = (Syntax.SortKey) requireNonNull(SyntaxNode.of(node));
    return new SortKey(
        outputOrExpression(key.operand(), expressions, "ORDER BY"),
        key.descending(),
        key.nullsFirst());
  }

  private Expr outputOrExpression(SqlNode node, ExpressionBinder expressions, String clause) {
    return binding.at(
        node,
        () ->
            output(node, expressions, clause)
                .map(item -> typed(item, expressions))
                .orElseGet(() -> expressions.typed(node)));
  }

  private Optional<SelectItem> output(SqlNode node, ExpressionBinder expressions, String clause) {
    Syntax syntax = SyntaxNode.of(node);
    if (syntax instanceof Syntax.Numeral number && number.digits().matches("-?\\d{1,9}")) {
      int position = Integer.parseInt(number.digits());
      if (position < 1 || position > items.size()) {
        throw new GatewayException(
            ErrorCode.INVALID_COLUMN_REFERENCE,
            clause + " position " + position + " is not in select list");
      }
      return Optional.of(items.get(position - 1));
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

  private Optional<SelectItem> output(String name, ExpressionBinder expressions, String clause) {
    List<SelectItem> named =
        items.stream()
            .filter(
                item ->
                    binding.follows(Convention.CASELESS_COLUMNS)
                        ? item.name.equalsIgnoreCase(name)
                        : item.name.equals(name))
            .toList();
    if (named.stream().map(item -> typed(item, expressions)).distinct().count() > 1) {
      throw new GatewayException(
          ErrorCode.AMBIGUOUS_COLUMN, clause + " \"" + name + "\" is ambiguous");
    }
    return named.stream().findFirst();
  }
}
