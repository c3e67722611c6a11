package io.lakegate.sql.render;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.render.Dialect.Feature;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.tree.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes calls of aggregates and window functions, with their filters, orders and frames. */
final class AggregateWriter {
  private final Dialect dialect;
  private final ExpressionWriter expressions;

  AggregateWriter(Dialect dialect, ExpressionWriter expressions) {
    this.dialect = dialect;
    this.expressions = expressions;
  }

  String write(Expr.Aggregate written) {
    Expr.Aggregate call = framed(guarded(written));
    Modifiers modifiers = call.modifiers();
    if (modifiers.filter() != null
        && !dialect.has(
            modifiers.window() == null ? Feature.AGGREGATE_FILTER : Feature.WINDOW_FILTER)) {
      if (call.routine().has(Trait.NULL_AWARE) || !modifiers.order().isEmpty()) {
        dialect.require(
            modifiers.window() == null ? Feature.AGGREGATE_FILTER : Feature.WINDOW_FILTER);
      }
      return write(filteredByNull(call, modifiers.filter()));
    }
    if (modifiers.distinct()) {
      expressions.requireKeys(call.arguments());
      requirePlainOrder(modifiers.order(), "a DISTINCT aggregate");
    }
    if (call.routine().kind() == Routine.Kind.WINDOW
        && requireNonNull(modifiers.window()).order().isEmpty()
        && !(dialect.id() == EngineDialect.TRINO && call.routine().name().equals("row_number"))) {
      dialect.require(Feature.UNORDERED_RANKING);
    }
    Routine.Rendering rendering =
        call.routine()
            .rendering(dialect.id())
            .orElseThrow(
                () ->
                    dialect.lacks(
                        ExpressionWriter.described(call.routine(), call.arguments(), call.type())));
    return expressions.typed(
        expressions.fill(rendering.of(call.arguments(), call.type()), call.type(), modifiers),
        call.type());
  }

  /** Left to itself, Snowflake shows {@code last_value} and its kin the whole partition. */
  private Expr.Aggregate framed(Expr.Aggregate call) {
    Modifiers modifiers = call.modifiers();
    Window window = modifiers.window();
    if (dialect.id() != EngineDialect.SNOWFLAKE
        || window == null
        || window.frame() != null
        || !call.routine().name().endsWith("_value")) {
      return call;
    }
    Window.Frame standard =
        new Window.Frame(
            "RANGE",
            new Window.Bound(null, "UNBOUNDED PRECEDING"),
            new Window.Bound(null, "CURRENT ROW"),
            "");
    return new Expr.Aggregate(
        call.routine(),
        call.arguments(),
        new Modifiers(
            modifiers.distinct(),
            modifiers.order(),
            modifiers.filter(),
            new Window(window.partition(), window.order(), standard)),
        call.type());
  }

  /** Engines compute the arguments for rows that the filter drops, where one may divide by zero. */
  private static Expr.Aggregate guarded(Expr.Aggregate call) {
    Modifiers modifiers = call.modifiers();
    Expr filter = modifiers.filter();
    if (filter == null || filter.isVolatile()) {
      return call;
    }
    UnaryOperator<Expr> guard = value -> value.children().isEmpty() ? value : onlyIf(filter, value);
    List<SortKey> order =
        modifiers.order().stream()
            .map(key -> new SortKey(guard.apply(key.value()), key.descending(), key.nullsFirst()))
            .toList();
    return new Expr.Aggregate(
        call.routine(),
        call.arguments().stream().map(guard).toList(),
        new Modifiers(modifiers.distinct(), order, filter, modifiers.window()),
        call.type());
  }

  private static Expr onlyIf(Expr condition, Expr value) {
    return new Expr.Case(List.of(condition), List.of(value), new Expr.Literal(value.type(), null));
  }

  /** An aggregate skips nulls, so a filter can make the unwanted values null instead. */
  private static Expr.Aggregate filteredByNull(Expr.Aggregate call, Expr filter) {
    List<Expr> arguments =
        new ArrayList<>(call.arguments().isEmpty() ? List.of(Expr.Literal.TRUE) : call.arguments());
    arguments.set(0, onlyIf(filter, arguments.get(0)));
    Routine routine =
        call.arguments().isEmpty()
            ? FunctionTable.POSTGRES.withSignature("count(any) int8")
            : call.routine();
    return new Expr.Aggregate(
        routine,
        arguments,
        new Modifiers(call.modifiers().distinct(), List.of(), null, call.modifiers().window()),
        call.type());
  }

  String orderBy(List<SortKey> keys) {
    return keys.isEmpty()
        ? ""
        : keys.stream().map(expressions::sortKey).collect(joining(", ", " ORDER BY ", ""));
  }

  String filterAndWindow(Modifiers modifiers) {
    String filter =
        modifiers.filter() == null
            ? ""
            : " FILTER (WHERE " + expressions.write(modifiers.filter()) + ")";
    Window window = modifiers.window();
    if (window == null) {
      return filter;
    }
    expressions.requireKeys(window.partition());
    return filter
        + " OVER ("
        + (window.partition().isEmpty()
            ? ""
            : "PARTITION BY " + expressions.list(window.partition()))
        + orderBy(window.order())
        + frame(window)
        + ")";
  }

  private String frame(Window window) {
    Window.Frame frame = window.frame();
    if (frame == null) {
      return "";
    }
    if (!frame.exclusion().isEmpty()) {
      dialect.require(Feature.FRAME_EXCLUSION);
    }
    if (frame.unit().equals("RANGE")
        && (frame.start().offset() != null || frame.end().offset() != null)) {
      requirePlainOrder(window.order(), "a RANGE frame");
    }
    if (frame.unit().equals("GROUPS")) {
      dialect.require(Feature.GROUPS_FRAME);
    }
    return " "
        + frame.unit()
        + " BETWEEN "
        + bound(frame.start())
        + " AND "
        + bound(frame.end())
        + " "
        + frame.exclusion();
  }

  private String bound(Window.Bound bound) {
    Expr offset = bound.offset();
    if (offset == null) {
      return bound.keywords();
    }
    if (offset.type().is(TypeKind.INTERVAL)) {
      dialect.require(Feature.INTERVAL_FRAME);
    }
    return (offset instanceof Expr.Literal literal && literal.value() instanceof Long count
            ? count.toString()
            : expressions.write(offset))
        + " "
        + bound.keywords();
  }

  private void requirePlainOrder(List<SortKey> keys, String where) {
    if (!keys.stream().allMatch(expressions::sortsPlainly)) {
      throw dialect.lacks("the order of floats or intervals in " + where);
    }
  }
}
