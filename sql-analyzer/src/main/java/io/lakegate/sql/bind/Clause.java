package io.lakegate.sql.bind;

import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Rewriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where an expression stands, which decides what it may contain.
 *
 * @param name for messages, such as {@code WHERE}
 * @param level the {@code SELECT} whose groups and windows it can use, if it can
 * @param rewrite set in the function table's own expressions
 */
record Clause(
    String name,
    Scope scope,
    Set<Allowed> allowed,
    @Nullable Level level,
    @Nullable Rewrite rewrite) {
  enum Allowed {
    AGGREGATES,
    WINDOWS,
    SETS
  }

  record Rewrite(List<Expr> operands, @Nullable Modifiers modifiers) {}

  /** What the clauses of one {@code SELECT} share once it has its grouping keys. */
  static final class Level {
    final Map<String, Syntax.Window> windows;
    final List<Expr> keys;

    /** The ids of the sources in its own {@code FROM}. */
    final Set<Integer> sources;

    /** The columns that stand for the set-returning functions among the keys. */
    final Map<Expr, Expr> unnested = new HashMap<>();

    /** The aggregates and keys that subqueries use: see {@link GroupedRows}. */
    final List<Expr> lifted = new ArrayList<>();

    boolean aggregates;
    private int liftedSource;

    Level(Map<String, Syntax.Window> windows, List<Expr> keys, Set<Integer> sources) {
      this.windows = windows;
      this.keys = keys;
      this.sources = sources;
    }

    /** The value as the key that it is, if it is one. A key may hold other keys. */
    Expr asKey(Expr value) {
      if (keys.isEmpty() || value instanceof Expr.Literal) {
        return value;
      }
      Expr plain = value instanceof Expr.Unnest ? unnested.getOrDefault(value, value) : value;
      Expr bare = plain;
      if (!keys.stream().allMatch(Expr.ColumnRef.class::isInstance)
          && bare.anyMatch(Expr.GroupKey.class::isInstance)) {
        bare = new Rewriter(part -> part instanceof Expr.GroupKey key ? key.key() : null).of(bare);
      }
      return keys.contains(bare) ? new Expr.GroupKey(bare) : plain;
    }

    /** A column through which a subquery can use one of this level's aggregates or keys. */
    Expr lift(Expr value, Binding binding) {
      if (!lifted.contains(value)) {
        lifted.add(value);
      }
      return new Expr.ColumnRef(liftedSource(binding), lifted.indexOf(value) + 1, value.type());
    }

    int liftedSource(Binding binding) {
      if (liftedSource == 0) {
        liftedSource = binding.newId();
      }
      return liftedSource;
    }
  }

  static Clause of(String name, Scope scope) {
    return new Clause(name, scope, Set.of(), null, null);
  }

  static Clause ofRewrite(List<Expr> operands, @Nullable Modifiers modifiers) {
    return new Clause("a function", Scope.EMPTY, Set.of(), null, new Rewrite(operands, modifiers));
  }
}
