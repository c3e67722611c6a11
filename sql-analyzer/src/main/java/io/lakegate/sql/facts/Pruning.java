package io.lakegate.sql.facts;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.Patterns;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Operators;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.Infinities;
import io.lakegate.sql.value.Ordering;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns what is known about a table's rows into a filter on its columns. What does not fit admits
 * all rows.
 */
final class Pruning {
  /** The most values of an {@code IN} list that are each turned into a range. */
  private static final int MAX_RANGES = 100;

  /** The regular expression by which psql asks for one name, as the engines get it. */
  private static final Pattern WHOLE_WORD = Pattern.compile("\\(\\?s\\)\\^\\((\\w++)\\)\\\\z");

  private final From.Table table;
  private final Knowledge known;
  private final Conversions conversions;

  Pruning(From.Table table, Knowledge known, Conversions conversions) {
    this.table = table;
    this.known = known;
    this.conversions = conversions;
  }

  ScanFilter filter() {
    return ScanFilter.and(
        known.facts().stream()
            .map(fact -> filter(fact.condition(), false, fact.aboveOuterJoin()))
            .toList());
  }

  /** Admits every row for which the condition is true, or when negated, false. */
  private ScanFilter filter(Expr condition, boolean negated, boolean aboveOuterJoin) {
    if (condition instanceof Expr.Literal literal) {
      return Objects.equals(literal.value(), !negated) ? ScanFilter.ALL : ScanFilter.NONE;
    } else if (condition instanceof Expr.Not not) {
      return filter(not.operand(), !negated, aboveOuterJoin);
    } else if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      List<ScanFilter> terms =
          condition.children().stream().map(term -> filter(term, negated, aboveOuterJoin)).toList();
      return (condition instanceof Expr.And) != negated
          ? ScanFilter.and(terms)
          : ScanFilter.or(terms);
    } else if (condition instanceof Expr.IsNull test) {
      return aboveOuterJoin && !negated
          ? ScanFilter.ALL
          : on(
              test.operand(),
              path ->
                  negated
                      ? new ScanFilter.NotNull(path.fieldId())
                      : isNested(path)
                              || path.steps().stream()
                                  .anyMatch(
                                      step ->
                                          step instanceof Expr.Call call
                                              && call.routine().has(Trait.PARTIAL))
                          ? ScanFilter.ALL
                          : new ScanFilter.IsNull(path.fieldId()));
    } else if (condition instanceof Expr.Compare compare) {
      Operator operator = negated ? Operators.negated(compare.operator()) : compare.operator();
      return compare.left() instanceof Expr.Literal
          ? compare(compare.right(), Operators.mirrored(operator), compare.left())
          : compare(compare.left(), operator, compare.right());
    } else if (condition instanceof Expr.In in) {
      return negated ? ScanFilter.ALL : in(in);
    } else if (condition instanceof Expr.Call call && !negated) {
      return prefix(call);
    }
    return compare(condition, Operator.EQ, negated ? Expr.Literal.FALSE : Expr.Literal.TRUE);
  }

  /** Writers differ on whether they count the nulls of a field whose struct is null. */
  private boolean isNested(ColumnPath path) {
    return table.schema().nestedIds().containsValue(path.fieldId());
  }

  private ScanFilter compare(Expr value, Operator operator, Expr other) {
    if (!(other instanceof Expr.Literal literal) || !isUsable(literal)) {
      return ScanFilter.ALL;
    }
    return on(value, path -> path.where(operator, requireNonNull(literal.value())));
  }

  private static boolean isUsable(Expr.Literal literal) {
    Object value = literal.value();
    boolean ordered =
        Ordering.covers(literal.type())
            || literal.type().is(TypeKind.UUID)
            || literal.type().is(TypeKind.BYTEA);
    return ordered
        && value != null
        && Infinities.sign(value) == 0
        && !(value instanceof Number number && Double.isNaN(number.doubleValue()));
  }

  private ScanFilter in(Expr.In in) {
    List<Object> values = new ArrayList<>();
    for (Expr value : in.values()) {
      if (!(value instanceof Expr.Literal literal) || !isUsable(literal)) {
        return ScanFilter.ALL;
      }
      values.add(requireNonNull(literal.value()));
    }
    return on(
        in.operand(),
        path -> {
          if (path.isPlain()) {
            return new ScanFilter.In(path.fieldId(), values.stream().distinct().toList());
          }
          return values.size() > MAX_RANGES
              ? ScanFilter.ALL
              : ScanFilter.or(
                  values.stream().map(value -> path.where(Operator.EQ, value)).toList());
        });
  }

  private ScanFilter prefix(Expr.Call call) {
    if (call.is("_matches")
        && call.children().get(1) instanceof Expr.Literal literal
        && literal.value() instanceof String pattern) {
      Matcher word = WHOLE_WORD.matcher(pattern);
      return word.matches()
          ? compare(call.children().get(0), Operator.EQ, Expr.Literal.of(word.group(1)))
          : ScanFilter.ALL;
    }
    if ((call.is("_like") || call.is("starts_with"))
        && call.children().get(1) instanceof Expr.Literal literal
        && literal.value() instanceof String pattern) {
      String prefix = call.is("_like") ? Patterns.likePrefix(pattern) : pattern;
      return on(
          call.children().get(0),
          path ->
              path.isPlain() && !prefix.isEmpty()
                  ? new ScanFilter.StartsWith(path.fieldId(), prefix)
                  : ScanFilter.ALL);
    }
    return ScanFilter.ALL;
  }

  /**
   * Applies a condition to each way in which the value follows from one of this table's columns.
   */
  private ScanFilter on(Expr value, Function<ColumnPath, ScanFilter> condition) {
    List<ColumnPath> paths = new ArrayList<>();
    collect(value, List.of(), new HashSet<>(), paths);
    return ScanFilter.and(paths.stream().map(condition).toList());
  }

  private void collect(
      Expr value, List<Expr> steps, Set<Expr.ColumnRef> seen, List<ColumnPath> paths) {
    if (value instanceof Expr.ColumnRef column) {
      if (seen.add(column)) {
        if (column.source() == table.id()) {
          paths.add(new ColumnPath(column, steps, conversions));
        }
        known
            .equals()
            .getOrDefault(column, List.of())
            .forEach(equal -> collect(equal, steps, seen, paths));
      }
    } else if (value instanceof Expr.Call call && call.is("_field")) {
      nested(call, List.of(), seen)
          .forEach(
              id ->
                  paths.add(
                      new ColumnPath(
                          new Expr.ColumnRef(table.id(), id, call.type()), steps, conversions)));
    } else if (value instanceof Expr.GroupKey
        || (value instanceof Expr.Cast cast
            && value.type().kind().isString()
            && cast.operand().type().kind().isString())) {
      collect(value.children().get(0), steps, seen, paths);
    } else if (ColumnPath.isMonotone(value)) {
      collect(
          value.children().get(0),
          Stream.concat(Stream.of(value), steps.stream()).toList(),
          seen,
          paths);
    }
  }

  /** The ids of this table's fields that lie at these positions inside a struct. */
  private List<Integer> nested(Expr struct, List<Integer> positions, Set<Expr.ColumnRef> seen) {
    if (struct instanceof Expr.Call call
        && call.is("_field")
        && call.children().get(1) instanceof Expr.Literal literal
        && literal.value() instanceof Long position) {
      return nested(call.children().get(0), prefixed(position.intValue(), positions), seen);
    }
    List<Integer> ids = new ArrayList<>();
    if (struct instanceof Expr.ColumnRef column && seen.add(column)) {
      Integer id = table.schema().nestedIds().get(prefixed(column.slot(), positions));
      if (column.source() == table.id() && id != null) {
        ids.add(id);
      }
      known.equals().getOrDefault(column, List.of()).stream()
          .filter(equal -> equal.type().equals(column.type()))
          .forEach(equal -> ids.addAll(nested(equal, positions, seen)));
    }
    return ids;
  }

  private static List<Integer> prefixed(int first, List<Integer> rest) {
    return Stream.concat(Stream.of(first), rest.stream()).toList();
  }
}
