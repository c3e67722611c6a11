package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import io.lakegate.sql.tree.Expr;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that one query level can see.
 *
 * @param relations what a qualified name can start with
 * @param columns what a bare name can be, in the order of {@code *}
 */
public record Scope(
    @Nullable Scope parent,
    List<Relation> relations,
    List<Named> columns,
    Map<String, CommonTable> commonTables) {
  static final Scope EMPTY = new Scope(null, List.of(), List.of(), Map.of());

  public record Named(String name, Expr value) {}

  /** The table is null unless the relation is one that goes by its own name. */
  public record Relation(String name, @Nullable TableName table, List<Named> columns) {
    /** The ids of the sources that its columns come from. */
    Set<Integer> sources() {
      Set<Integer> ids = new LinkedHashSet<>();
      for (Named named : columns) {
        named
            .value()
            .forEach(
                part -> {
                  if (part instanceof Expr.ColumnRef column) {
                    ids.add(column.source());
                  }
                });
      }
      return ids;
    }
  }

  /** A query of a {@code WITH} list. The callback hears of each use. */
  record CommonTable(int id, List<Column> columns, Runnable onUse) {}

  Scope with(List<Relation> newRelations, List<Named> newColumns) {
    return new Scope(this, newRelations, newColumns, Map.of());
  }

  Scope with(String name, CommonTable table) {
    return new Scope(this, List.of(), List.of(), Map.of(name, table));
  }

  /** The same names, with those of this level standing for other values. */
  Scope replacing(UnaryOperator<Expr> other) {
    UnaryOperator<List<Named>> replaced =
        list ->
            list.stream().map(each -> new Named(each.name(), other.apply(each.value()))).toList();
    return new Scope(
        parent,
        relations.stream()
            .map(each -> new Relation(each.name(), each.table(), replaced.apply(each.columns())))
            .toList(),
        replaced.apply(columns),
        commonTables);
  }

  private Stream<Scope> levels() {
    return Stream.iterate(this, Objects::nonNull, Scope::parent);
  }

  /** How many parameters the enclosing lambdas have. */
  int locals() {
    return (int)
        levels()
            .takeWhile(level -> level.relations.isEmpty())
            .flatMap(level -> level.columns.stream())
            .filter(column -> column.value() instanceof Expr.Local)
            .count();
  }

  /** The innermost level that has one of these sources, if any has. */
  @Nullable Scope offering(Set<Integer> sources) {
    return levels()
        .filter(
            level ->
                level.relations.stream()
                    .anyMatch(relation -> !Collections.disjoint(relation.sources(), sources)))
        .findFirst()
        .orElse(null);
  }

  Optional<CommonTable> commonTable(String name) {
    return levels().map(level -> level.commonTables.get(name)).filter(Objects::nonNull).findFirst();
  }

  Optional<Expr> column(String name, boolean anyCase) {
    for (Scope level = this; level != null; level = level.parent) {
      Optional<Expr> found = find(level.columns, name, anyCase);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** With {@code anyCase}, a column of exactly this name still wins. */
  static Optional<Expr> find(List<Named> columns, String name, boolean anyCase) {
    return find(columns, name, name::equals)
        .or(() -> anyCase ? find(columns, name, name::equalsIgnoreCase) : Optional.empty());
  }

  private static Optional<Expr> find(List<Named> columns, String name, Predicate<String> matches) {
    Expr found = null;
    for (Named column : columns) {
      if (matches.test(column.name())) {
        if (found != null) {
          throw new GatewayException(
              ErrorCode.AMBIGUOUS_COLUMN, "column reference \"" + name + "\" is ambiguous");
        }
        found = column.value();
      }
    }
    return Optional.ofNullable(found);
  }

  /** The relation that a name such as {@code orders} or {@code shop.orders} stands for. */
  public Optional<Relation> relation(List<String> name) {
    for (Scope level = this; level != null; level = level.parent) {
      List<Relation> found =
          level.relations.stream().filter(relation -> isNamed(relation, name)).toList();
      if (found.size() > 1) {
        throw new GatewayException(
            ErrorCode.AMBIGUOUS_COLUMN,
            "table reference \"" + String.join(".", name) + "\" is ambiguous");
      }
      if (!found.isEmpty()) {
        return Optional.of(found.get(0));
      }
    }
    return Optional.empty();
  }

  private static boolean isNamed(Relation relation, List<String> name) {
    int last = name.size() - 1;
    return relation.name().equals(name.get(last))
        && (last == 0
            || (relation.table() != null
                && ("." + relation.table().schema()).endsWith("." + name.get(last - 1))));
  }

  /** How the client would write a column of this level, if it is one. */
  Optional<String> nameOf(Expr.ColumnRef column) {
    for (Relation relation : relations) {
      for (Named named : relation.columns()) {
        if (named.value().equals(column)) {
          return Optional.of(relation.name() + "." + named.name());
        }
      }
    }
    return Optional.empty();
  }
}
