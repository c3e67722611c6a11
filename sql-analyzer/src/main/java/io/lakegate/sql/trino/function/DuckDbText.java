package io.lakegate.sql.trino.function;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pieces of DuckDB's SQL that several templates share. */
final class DuckDbText {
  /** A whole batch of values up to this size is harmless. */
  private static final int SMALL = 64 << 10;

  private DuckDbText() {}

  /** The value, unless the condition holds: then the argument is invalid. */
  static String unless(String condition, String message, String value) {
    String raised =
        EngineSql.RAISED
            + ErrorCode.INVALID_PARAMETER_VALUE.sqlState()
            + ":"
            + message
            + EngineSql.RAISED;
    return guarded(condition, "CAST('" + raised + "' AS INTEGER) = 0", value);
  }

  /** The value, once the engine has agreed to its size in bytes. */
  static String fitting(String size, String value) {
    return guarded(size + " > " + SMALL, HostFunction.FITS + "(" + size + ")", value);
  }

  private static String guarded(String condition, String check, String value) {
    return "CASE WHEN CASE WHEN %s THEN %s ELSE true END THEN %s END"
        .formatted(condition, check, value);
  }

  /** DuckDB's own function where the condition holds, and otherwise the Java code. */
  static String where(String condition, String value) {
    return "CASE WHEN " + condition + " THEN " + value + " ELSE " + Template.JAVA + " END";
  }

  /** The value, if none of the first so many operands is null. */
  static String strict(int operands, String value) {
    return IntStream.rangeClosed(1, operands)
        .mapToObj(number -> "$" + number + " IS NOT NULL")
        .collect(joining(" AND ", "CASE WHEN ", " THEN " + value + " END"));
  }

  static String let(String name, String value, String body) {
    return "invoke(lambda " + name + ": " + body + ", " + value + ")";
  }

  /** The positions at which a list's values first appear, in order. */
  static String firsts(String list) {
    return let(
        "g",
        "list_sort(list_transform(" + list + ", lambda k, i: {'k': k, 'i': i}))",
        "list_sort(list_transform(list_filter(g, lambda p, i: i = 1 OR p['k'] IS DISTINCT FROM g[i - 1]['k']), lambda p: p['i']))");
  }

  /** A map of a list of entries, where the first of each key counts. */
  static String mapOfFirsts(String entries) {
    return let(
        "es",
        entries,
        "map_from_entries(list_select(es, "
            + firsts("list_transform(es, lambda e: struct_extract_at(e, 1))")
            + "))");
  }

  /** A map from each key of a list of entries to all its values. */
  static String multimap(String entries) {
    String values =
        "list_transform(list_filter(ms, lambda e: struct_extract_at(e, 1) = struct_extract_at(f, 1)), lambda e: struct_extract_at(e, 2))";
    return let(
        "ms",
        entries,
        "map_from_entries(list_transform(list_select(ms, "
            + firsts("list_transform(ms, lambda e: struct_extract_at(e, 1))")
            + "), lambda f: ROW(struct_extract_at(f, 1), "
            + values
            + ")))");
  }

  /** The template, with constants as further operands. */
  static Template with(String text, List<Expr> operands, Expr... more) {
    return new Template(text, Stream.concat(operands.stream(), Stream.of(more)).toList());
  }

  static boolean contains(DataType type, TypeKind kind) {
    return type.is(kind) || type.fields().stream().anyMatch(field -> contains(field.type(), kind));
  }
}
