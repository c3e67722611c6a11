package io.lakegate.sql.tree;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change to a table that an engine makes itself. */
public sealed interface Change {
  /**
   * {@code UPDATE}, {@code DELETE} or {@code MERGE}.
   *
   * @param source the rows that the condition pairs with the target's, if any
   */
  record Rows(From.Table target, @Nullable From source, Expr condition, List<Action> actions)
      implements Change {}

  /** What happens to the rows that meet the condition. The values are by column name. */
  record Action(Verb verb, Expr condition, Map<String, Expr> values) {}

  enum Verb {
    UPDATE,
    DELETE,
    INSERT
  }
}
