package io.lakegate.sql.render;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Hands DuckDB long lists of constants as one string. Its parser takes about 15 KB for each
 * constant, outside the engine's memory limit, and cannot be interrupted.
 */
final class PackedConstants {
  /** So many make SQL that {@link ExpressionWriter} computes outside any template's lambda. */
  private static final int FEWEST = 512;

  private PackedConstants() {}

  /** An array of the values, if they are worth packing. */
  static Optional<String> array(
      Dialect dialect, List<? extends @Nullable Object> values, DataType type) {
    return applies(dialect, values.size()) && isScalar(type)
        ? Optional.of(packed(dialect, values, type))
        : Optional.empty();
  }

  /** An array of the values of an {@code IN} list. */
  static Optional<String> list(Dialect dialect, Expr.In in) {
    DataType type = in.values().get(0).type();
    return applies(dialect, in.values().size())
            && areConstants(dialect, in.values(), type)
            && in.values().stream().noneMatch(Expr::isNullConstant)
        ? Optional.of(packed(dialect, valuesOf(in.values()), type))
        : Optional.empty();
  }

  /** A query that gives the rows, in their order. */
  static Optional<String> rows(Dialect dialect, Query.Values values) {
    int width = values.columns().size();
    if (values.rows().size() < 2 || !applies(dialect, values.rows().size() * width)) {
      return Optional.empty();
    }
    List<List<Expr>> columns =
        IntStream.range(0, width)
            .mapToObj(i -> values.rows().stream().map(row -> row.get(i)).toList())
            .toList();
    if (!IntStream.range(0, width)
        .allMatch(i -> areConstants(dialect, columns.get(i), values.columns().get(i).type()))) {
      return Optional.empty();
    }
    return Optional.of(
        IntStream.range(0, width)
            .mapToObj(
                i ->
                    "unnest("
                        + packed(dialect, valuesOf(columns.get(i)), values.columns().get(i).type())
                        + ") AS c"
                        + (i + 1))
            .collect(joining(", ", "SELECT ", "")));
  }

  private static boolean applies(Dialect dialect, int count) {
    return dialect.id() == EngineDialect.DUCKDB && count >= FEWEST;
  }

  private static boolean isScalar(DataType type) {
    return !type.is(TypeKind.ARRAY) && !type.is(TypeKind.STRUCT) && !type.is(TypeKind.MAP);
  }

  private static boolean areConstants(Dialect dialect, List<Expr> values, DataType type) {
    String carrier = dialect.typeName(type);
    return isScalar(type)
        && values.stream()
            .allMatch(
                value ->
                    value instanceof Expr.Literal
                        && (value.type().equals(type)
                            || dialect.typeName(value.type()).equals(carrier)));
  }

  private static List<@Nullable Object> valuesOf(List<Expr> constants) {
    return constants.stream()
        .<@Nullable Object>map(value -> ((Expr.Literal) value).value())
        .toList();
  }

  private static String packed(
      Dialect dialect, List<? extends @Nullable Object> values, DataType type) {
    DataType array = DataType.array(type);
    String texts =
        "from_json(" + dialect.string(HostCalls.duckDbText(values, array)) + ", '[\"VARCHAR\"]')";
    return type.is(TypeKind.BYTEA)
        ? "list_transform(" + texts + ", lambda h: unhex(substr(h, 3)))"
        : dialect.cast(texts, array);
  }
}
