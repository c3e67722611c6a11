package io.lakegate.sql.trino.type;

import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;

/** The routines behind Trino's operators and casts. {@link Operations} calls and types them. */
public final class Primitives implements FunctionTable.Extension {
  private static final String PREFIX = "_trino_op_";

  @Override
  public void addTo(FunctionTable table) {
    NumberPrimitives.addTo(table);
    CastPrimitives.addTo(table);
    Zones.addTo(table);
    NestedOrder.addTo(table);
    add(table, "array").with(Trait.NULL_AWARE).duckdb("[$*]").trino("ARRAY[$*]");
    add(table, "row").with(Trait.NULL_AWARE).both("CAST(ROW($*) AS $T)");
    add(table, "each").duckdb("list_transform($1, $2)").trino("transform($1, $2)");
    add(table, "keys").both("map_keys($1)");
    add(table, "values").both("map_values($1)");
    add(table, "map").both("map($1, $2)");
    add(table, "or else")
        .with(Trait.NULL_AWARE)
        .all("CASE WHEN $1 IS NOT NULL THEN COALESCE($2, $3) END");
    add(table, "like pattern").java(call -> likePattern(call.text(0), call.text(1)));
  }

  static Routine add(FunctionTable table, String name) {
    return table.scalar(signature(name));
  }

  static String signature(String name) {
    return PREFIX + name + "(any...) any";
  }

  /** The same pattern, with a backslash for its escape character. */
  private static String likePattern(String pattern, String escape) {
    if (escape.length() != 1) {
      throw Errors.invalidArgument("Escape string must be a single character");
    }
    StringBuilder converted = new StringBuilder();
    for (int i = 0; i < pattern.length(); i++) {
      boolean escaped = pattern.charAt(i) == escape.charAt(0);
      if (escaped && (++i == pattern.length() || ("%_" + escape).indexOf(pattern.charAt(i)) < 0)) {
        throw Errors.invalidArgument(
            "Escape character must be followed by '%', '_' or the escape character itself");
      }
      char c = pattern.charAt(i);
      converted.append(c == '\\' || (escaped && (c == '%' || c == '_')) ? "\\" : "").append(c);
    }
    return converted.toString();
  }
}
