package io.lakegate.sql.parse;

import io.lakegate.api.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type as it was written.
 *
 * @param modifiers the numbers in parentheses
 * @param dimensions how many pairs of brackets follow
 * @param resolved the type, if the grammar has names of its own and so has found it already
 */
public record TypeName(
    String name,
    List<Integer> modifiers,
    int dimensions,
    int position,
    @Nullable DataType resolved) {

  public TypeName(String name, List<Integer> modifiers, int dimensions, int position) {
    this(name, modifiers, dimensions, position, null);
  }

  public static TypeName of(DataType type, int position) {
    return new TypeName(type.kind().sqlName(), List.of(), 0, position, type);
  }

  public TypeName array() {
    return new TypeName(name, modifiers, dimensions + 1, position);
  }
}
