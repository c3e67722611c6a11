package io.lakegate.sql.foreign;

import io.lakegate.api.table.TableColumn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** An expression, with the columns of subqueries replaced by what defines them. */
sealed interface Term {
  Term UNKNOWN = opaque(List.of());

  /** A number or a keyword that PostgreSQL writes the same way. */
  record Constant(String sql) implements Term {}

  record Text(String value) implements Term {}

  record Stored(TableRead mention, TableColumn column) implements Term {}

  /** A function or an operator. */
  record Call(String name, List<Term> arguments) implements Term {
    /** A column of a set operation, with one argument for each branch. */
    static final String BRANCHES = "(branches)";
  }

  static Term call(String name, Term... arguments) {
    return new Call(name, List.of(arguments));
  }

  /** Something that uses these terms in a way that no filter can pass through. */
  static Term opaque(List<Term> used) {
    return new Call("(opaque)", used);
  }

  /** The table columns that it depends on. Parts may be shared, and are visited once. */
  default List<Stored> columns() {
    List<Stored> found = new ArrayList<>();
    Set<Term> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Term> waiting = new ArrayDeque<>(List.of(this));
    while (!waiting.isEmpty()) {
      Term term = waiting.pop();
      if (term instanceof Stored stored) {
        found.add(stored);
      } else if (term instanceof Call call && seen.add(call)) {
        waiting.addAll(call.arguments());
      }
    }
    return found;
  }

  /** Notes that the engine had to read those columns. */
  default void use() {
    columns().forEach(each -> each.mention().projected.add(each.column().id()));
  }
}
