package io.lakegate.sql.bind;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells a row of nulls from the lack of a row, on the side of an outer join that may have none. A
 * source that is asked about gets one more column, which is true in each of its rows.
 */
final class RowMarks {
  private final Binding binding;
  private final Map<Integer, From.Source> optional = new HashMap<>();
  private final Set<Integer> unmarkable = new HashSet<>();
  private final Map<Integer, Expr.ColumnRef> marks = new HashMap<>();

  RowMarks(Binding binding) {
    this.binding = binding;
  }

  /** Hears of a side of a join that may be filled with nulls. */
  void mayLack(From side) {
    side.sources().forEach(source -> optional.put(source.id(), source));
  }

  /** For sources that will not pass through {@link #added}. */
  void forbid(From from) {
    from.sources().forEach(source -> unmarkable.add(source.id()));
  }

  /** True where the relation has a row, and null elsewhere. */
  Expr presence(Scope.Relation relation) {
    Set<Integer> sources = new LinkedHashSet<>(relation.sources());
    if (sources.isEmpty() || !optional.keySet().containsAll(sources)) {
      return Expr.Literal.TRUE;
    } else if (sources.stream().anyMatch(unmarkable::contains)) {
      throw Errors.unsupported(
              "a whole row from an outer join cannot be used in a statement that changes rows")
          .withHint("Name its columns, or move the join into a subquery.");
    }
    return Conditions.or(
        sources.stream().<Expr>map(id -> marks.computeIfAbsent(id, this::newMark)).toList());
  }

  /** The source that a column belongs to, which for a mark is the one that it marks. */
  int sourceOf(Expr.ColumnRef column) {
    return marks.entrySet().stream()
        .filter(mark -> mark.getValue().equals(column))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(column.source());
  }

  Optional<Expr.ColumnRef> of(From.Source source) {
    return Optional.ofNullable(marks.get(source.id()));
  }

  private Expr.ColumnRef newMark(int id) {
    From.Source source = optional.get(id);
    // A lateral source cannot stand in a join of its own, so it gives the mark itself.
    if (source instanceof From.Derived derived) {
      return new Expr.ColumnRef(id, derived.query().columns().size() + 1, DataType.BOOLEAN);
    } else if (source instanceof From.Unnest rows) {
      return new Expr.ColumnRef(
          id, rows.arrays().size() + (rows.ordinality() ? 2 : 1), DataType.BOOLEAN);
    }
    return new Expr.ColumnRef(binding.newId(), 1, DataType.BOOLEAN);
  }

  /** The sources, with the marks that have been asked for. */
  From added(From from) {
    if (from instanceof From.Join join) {
      return new From.Join(join.kind(), added(join.left()), added(join.right()), join.condition());
    }
    Expr.ColumnRef mark = marks.get(((From.Source) from).id());
    if (mark == null) {
      return from;
    } else if (from instanceof From.Derived derived) {
      From.Derived inner = new From.Derived(binding.newId(), derived.query(), derived.lateral());
      return new From.Derived(derived.id(), marked(inner, inner.columnRefs()), derived.lateral());
    } else if (from instanceof From.Unnest rows) {
      From.Unnest inner = new From.Unnest(binding.newId(), rows.arrays(), rows.ordinality());
      return new From.Derived(rows.id(), marked(inner, inner.columnRefs()), true);
    }
    From.Derived one =
        new From.Derived(mark.source(), Layers.over(null, List.of(Expr.Literal.TRUE)), false);
    return new From.Join(From.Kind.INNER, from, one, Expr.Literal.TRUE);
  }

  private static Query marked(From source, List<Expr> columns) {
    return Layers.over(
        source, Stream.concat(columns.stream(), Stream.of(Expr.Literal.TRUE)).toList());
  }
}
