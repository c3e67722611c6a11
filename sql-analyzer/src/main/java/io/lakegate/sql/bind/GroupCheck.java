package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Rewriter;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.tree.Trees;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that what a grouped query computes has one value in each group. */
record GroupCheck(Binding binding, Scope scope, Clause.Level level) {
  /** The query, grouped also by the {@linkplain FixedColumns fixed columns} that it uses. */
  GroupedRows.Parts completed(GroupedRows.Parts parts, @Nullable From from) {
    Query.Select select = parts.select();
    Query.Grouping grouping = requireNonNull(select.grouping());
    Set<Expr.ColumnRef> found = new LinkedHashSet<>();
    Stream.of(
            select.items(),
            List.of(grouping.having()),
            parts.distinctOn(),
            select.order().stream().map(SortKey::value).toList())
        .flatMap(List::stream)
        .forEach(value -> gather(value, found));
    if (found.isEmpty()) {
      return parts;
    }
    List<Expr> always =
        level.keys.stream()
            .filter(key -> grouping.sets().stream().allMatch(set -> set.contains(key)))
            .toList();
    Set<Expr> fixed = FixedColumns.of(binding, always, from, select.where());
    for (Expr.ColumnRef column : found) {
      if (!fixed.contains(column)) {
        throw new GatewayException(
            ErrorCode.GROUPING_ERROR,
            "column \""
                + scope.nameOf(column).orElse(OutputNames.NONE)
                + "\" must appear in the GROUP BY clause or be used in an aggregate function");
      }
    }
    // With no key there is a group even of no rows, which a further key would take away.
    if (always.isEmpty()) {
      return aggregated(parts, found);
    }
    List<List<Expr>> sets =
        grouping.sets().stream()
            .map(set -> Stream.concat(set.stream(), found.stream()).toList())
            .toList();
    return new GroupedRows.Parts(
        new Query.Select(
            select.columns(),
            select.items(),
            select.distinct(),
            select.from(),
            select.where(),
            new Query.Grouping(sets, grouping.having()),
            select.order(),
            -1,
            0),
        parts.distinctOn());
  }

  private GroupedRows.Parts aggregated(GroupedRows.Parts parts, Set<Expr.ColumnRef> columns) {
    Query.Select select = parts.select();
    Query.Grouping grouping = requireNonNull(select.grouping());
    Rewriter least =
        new Rewriter(
            part ->
                part instanceof Expr.Aggregate call && call.modifiers().window() == null
                    ? part
                    : columns.contains(part) ? binding.calls.call("min", part) : null,
            part ->
                columns.contains(part)
                    ? level.lift(binding.calls.call("min", part), binding)
                    : null);
    return new GroupedRows.Parts(
        new Query.Select(
            select.columns(),
            least.all(select.items()),
            select.distinct(),
            select.from(),
            select.where(),
            new Query.Grouping(grouping.sets(), least.of(grouping.having())),
            least.order(select.order()),
            -1,
            0),
        least.all(parts.distinctOn()));
  }

  private void gather(Expr value, Set<Expr.ColumnRef> found) {
    if (value instanceof Expr.GroupKey
        || level.keys.contains(value)
        || (value instanceof Expr.Aggregate aggregate && aggregate.modifiers().window() == null)) {
      return;
    }
    if (value instanceof Expr.ColumnRef column
        && level.sources.contains(binding.marks.sourceOf(column))) {
      found.add(column);
    }
    if (value instanceof Expr.Subquery subquery) {
      Trees.outerReferences(subquery.query()).forEach(column -> gather(column, found));
    }
    value.children().forEach(child -> gather(child, found));
  }
}
