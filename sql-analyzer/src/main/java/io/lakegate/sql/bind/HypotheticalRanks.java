package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.SortKey;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code rank(x) WITHIN GROUP (…)} and its kin, which count the rows that would precede x. */
record HypotheticalRanks(Binding binding, List<Expr> row, List<SortKey> order) {
  static final Set<String> NAMES = Set.of("rank", "dense_rank", "percent_rank", "cume_dist");

  Expr of(String name, @Nullable Expr filter) {
    if (row.size() != order.size()) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_FUNCTION, name + " needs one argument for each ordering column");
    }
    Expr kept = filter == null ? Expr.Literal.TRUE : filter;
    Expr before = Conditions.and(kept, precedes(0, name.equals("cume_dist")));
    Expr counted =
        name.equals("dense_rank")
            ? binding.rules.matchable(
                new RowValues(binding).of(order.stream().map(SortKey::value).toList()))
            : Expr.Literal.TRUE;
    List<Expr> counts =
        List.of(
            count(before, counted, name.equals("dense_rank")),
            count(kept, Expr.Literal.TRUE, false));
    return binding.calls.sql(
        switch (name) {
          case "percent_rank" -> "$1::float8 / greatest($2, 1)";
          case "cume_dist" -> "($1 + 1)::float8 / ($2 + 1)";
          default -> "$1 + 1";
        },
        counts,
        null);
  }

  private Expr count(Expr condition, Expr value, boolean distinct) {
    return binding.calls.sql(
        "count($1)",
        List.of(Conditions.onlyIf(condition, value)),
        new Modifiers(distinct, List.of(), null, null));
  }

  private Expr precedes(int index, boolean ifTied) {
    if (index == row.size()) {
      return Conditions.constant(ifTied);
    }
    SortKey key = order.get(index);
    Expr mine = row.get(index);
    Expr first = key.nullsFirst() ? key.value() : mine;
    Expr last = key.nullsFirst() ? mine : key.value();
    return Conditions.or(
        List.of(
            binding.comparisons.compare(
                key.descending() ? Operator.GT : Operator.LT, key.value(), mine),
            Conditions.and(Conditions.isNull(first), Conditions.not(Conditions.isNull(last))),
            Conditions.and(
                binding.comparisons.same(key.value(), mine), precedes(index + 1, ifTied))));
  }
}
