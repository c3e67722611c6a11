package io.lakegate.sql.tree;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.value.TypeNames;

/**
 * A parameter or result in a signature. It is written as PostgreSQL's short name for a type, or as
 * {@code floating} for a numeric carried as a double, {@code any} for any type, or {@code T} and
 * {@code T[]} for the type that all such arguments have in common.
 *
 * @param type {@link DataType#UNKNOWN} unless the role is {@code EXACT}
 */
public record Slot(Role role, DataType type) {
  public enum Role {
    EXACT,
    ANY,
    ELEMENT,
    ARRAY
  }

  static Slot parse(String name) {
    return switch (name) {
      case "any" -> new Slot(Role.ANY, DataType.UNKNOWN);
      case "T" -> new Slot(Role.ELEMENT, DataType.UNKNOWN);
      case "T[]" -> new Slot(Role.ARRAY, DataType.UNKNOWN);
      default -> new Slot(Role.EXACT, type(name));
    };
  }

  private static DataType type(String name) {
    if (name.endsWith("[]")) {
      return DataType.array(type(name.substring(0, name.length() - 2)));
    }
    return switch (name) {
      case "floating" -> DataType.FLOATING_NUMERIC;
      case "unknown" -> DataType.UNKNOWN;
      default -> TypeNames.plain(name).orElseThrow(() -> new IllegalArgumentException(name));
    };
  }
}
