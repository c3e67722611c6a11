package io.lakegate.sql.render;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Operators;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Records;
import io.lakegate.sql.value.ValueFormatter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one engine spells what the function table does not cover. Refusals are {@code
 * FEATURE_NOT_SUPPORTED}.
 */
abstract class Dialect {
  static Dialect of(EngineDialect dialect) {
    return switch (dialect) {
      case DUCKDB -> new DuckDbDialect();
      case TRINO -> new TrinoDialect();
      case SNOWFLAKE -> new SnowflakeDialect();
    };
  }

  /** What only some engines can do. */
  enum Feature {
    AGGREGATE_FILTER("FILTER on this aggregate"),
    WINDOW_FILTER("FILTER on this window function"),
    FRAME_EXCLUSION("EXCLUDE in a window frame"),
    INTERVAL_FRAME("a window frame measured by an interval"),
    INTERVAL_KEYS("grouping or matching rows by an interval"),
    GROUPS_FRAME("a window frame of GROUPS"),
    UNORDERED_RANKING("this window function without ORDER BY"),
    RECURSION("a recursive query"),
    SET_IN_SELECT("a set-returning function beside aggregates or windows"),
    MULTISET_OPERATIONS("INTERSECT ALL and EXCEPT ALL"),
    LATERAL("LATERAL");

    private final String description;

    Feature(String description) {
      this.description = description;
    }
  }

  abstract EngineDialect id();

  abstract boolean has(Feature feature);

  final void require(Feature feature) {
    if (!has(feature)) {
      throw lacks(feature.description);
    }
  }

  final GatewayException lacks(String what) {
    return Errors.unsupported("it cannot give the exact answer for " + what);
  }

  /** The engine's type that carries this one. */
  abstract String typeName(DataType type);

  /** A struct's names and types, in parentheses. */
  final String fieldTypes(DataType struct) {
    // A row value's names may repeat, and only the gateway reads them.
    return IntStream.range(0, struct.fields().size())
        .mapToObj(
            i ->
                (Records.is(struct) ? "f" + i : Quoting.identifier(struct.fields().get(i).name()))
                    + " "
                    + typeName(struct.fields().get(i).type()))
        .collect(joining(", ", "(", ")"));
  }

  final String mapType(DataType map) {
    return map.fields().stream()
        .map(field -> typeName(field.type()))
        .collect(joining(", ", "MAP(", ")"));
  }

  final String cast(String sql, DataType type) {
    return "CAST(" + sql + " AS " + typeName(type) + ")";
  }

  String string(String text) {
    return Quoting.literal(text);
  }

  /** A constant of exactly the type's carrier. */
  final String literal(@Nullable Object value, DataType type) {
    if (value == null) {
      return cast("NULL", type);
    }
    return switch (type.kind()) {
      case BOOLEAN -> value.toString();
      case INTEGER -> (Long) value >= 0 ? value.toString() : cast(value.toString(), type);
      case SMALLINT, BIGINT -> cast(value.toString(), type);
      case CHAR, VARCHAR, TEXT, JSON, JSONB, UNKNOWN -> text((String) value);
      case NUMERIC -> cast(string(((BigDecimal) value).toPlainString()), type);
      case REAL, DOUBLE, UUID -> cast(string(value.toString()), type);
      case TIME -> cast(string(ValueFormatter.format(value, type, ZoneOffset.UTC)), type);
      case DATE, TIMESTAMP, TIMESTAMPTZ -> point(value, type);
      case BYTEA -> bytes(HexFormat.of().formatHex(ValueFormatter.bytes((ByteBuffer) value)));
      case INTERVAL -> interval((Interval) value);
      case ARRAY -> array((List<?>) value, type);
      case STRUCT, MAP -> throw lacks("a constant of type " + type);
    };
  }

  private String array(List<?> elements, DataType type) {
    return PackedConstants.array(this, elements, type.element())
        .orElseGet(
            () ->
                cast(
                    elements.stream()
                        .map(element -> literal(element, type.element()))
                        .collect(joining(", ", "ARRAY[", "]")),
                    type));
  }

  /** A NUL, which MySQL's strings may hold, cannot stand in SQL text. */
  private String text(String value) {
    return value.indexOf('\0') < 0
        ? string(value)
        : Stream.of(value.split("\0", -1))
            .map(this::string)
            .collect(joining(" || chr(0) || ", "(", ")"));
  }

  /** A date or a timestamp. */
  String point(Object value, DataType type) {
    String text = ValueFormatter.format(value, type, ZoneOffset.UTC);
    if (text.charAt(4) != '-' || text.endsWith("BC")) {
      throw lacks("a year outside 1 to 9999");
    }
    return cast(
        string(type.is(TypeKind.TIMESTAMPTZ) ? text.replace("+00", " +00:00") : text), type);
  }

  String bytes(String hex) {
    return "X'" + hex + "'";
  }

  abstract String interval(Interval value);

  /** A comparison, as a {@link Template}'s text. */
  String comparison(Expr.Compare compare) {
    return "($1 " + Operators.symbol(compare.operator()) + " $2)";
  }

  /** Whether the engine's own comparisons of this type, as in {@code IN}, are PostgreSQL's. */
  boolean matchesAlike(DataType type) {
    return true;
  }

  static boolean mayBeNan(Expr value) {
    return !(value instanceof Expr.Literal literal)
        || (literal.value() instanceof Number number && Double.isNaN(number.doubleValue()));
  }

  /** What to sort by, to get PostgreSQL's order of the value. */
  List<String> sortable(String sql, DataType type) {
    return List.of(sql);
  }

  /**
   * Computes the values once, and gives the body names for them. Empty if the engine cannot.
   *
   * @param prefix starts the names
   */
  abstract Optional<String> let(
      String prefix, List<String> values, Function<List<String>, String> body);

  /** A lambda, whose parameters are given with commas between them. */
  final String lambda(String parameters, String body) {
    return switch (id()) {
      case DUCKDB -> "lambda " + parameters + ": " + body;
      case TRINO -> "(" + parameters + ") -> " + body;
      default -> throw lacks("a lambda");
    };
  }

  /** The rows of arrays side by side, to be followed by an alias. */
  abstract String unnest(From.Unnest source, Function<Expr, String> sql);

  /** The operands of the call if the source is one plain series, which engines can stream. */
  static Optional<List<Expr>> series(From.Unnest source) {
    return source.arrays().size() == 1
            && source.arrays().get(0) instanceof Expr.Call call
            && call.is("_series")
            && !call.type().element().is(TypeKind.NUMERIC)
        ? Optional.of(call.children())
        : Optional.empty();
  }

  /** The limit is -1 when there is none. */
  String limit(long limit, long offset) {
    return (limit < 0 ? "" : " LIMIT " + limit) + (offset == 0 ? "" : " OFFSET " + offset);
  }
}
