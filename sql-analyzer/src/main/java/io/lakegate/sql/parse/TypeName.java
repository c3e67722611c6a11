package io.lakegate.sql.parse;

import java.util.List;

/**
 * A type as it was written.
 *
 * @param modifiers the numbers in parentheses
 * @param dimensions how many pairs of brackets follow
 */
public record TypeName(String name, List<Integer> modifiers, int dimensions, int position) {
  public TypeName array() {
    return new TypeName(name, modifiers, dimensions + 1, position);
  }
}
