package io.lakegate.sql.render;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Operators;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.Times;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Trino, and the services that speak its dialect. */
final class TrinoDialect extends Dialect {
  private static final Set<Feature> FEATURES =
      EnumSet.of(
          Feature.AGGREGATE_FILTER,
          Feature.GROUPS_FRAME,
          Feature.MULTISET_OPERATIONS,
          Feature.LATERAL);

  @Override
  EngineDialect id() {
    return EngineDialect.TRINO;
  }

  @Override
  boolean has(Feature feature) {
    return FEATURES.contains(feature);
  }

  @Override
  String typeName(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, DATE, UUID -> type.kind().name();
      case NUMERIC ->
          Numerics.isFloating(type)
              ? "DOUBLE"
              : "DECIMAL(" + type.precision() + ", " + type.scale() + ")";
      case CHAR, VARCHAR, TEXT, JSON, JSONB, UNKNOWN -> "VARCHAR";
      case BYTEA -> "VARBINARY";
      case TIME -> "TIME(6)";
      case TIMESTAMP -> "TIMESTAMP(6)";
      case TIMESTAMPTZ -> "TIMESTAMP(6) WITH TIME ZONE";
      case INTERVAL -> "ARRAY(BIGINT)";
      case ARRAY -> "ARRAY(" + typeName(type.element()) + ")";
      case STRUCT -> "ROW" + fieldTypes(type);
      case MAP -> mapType(type);
    };
  }

  @Override
  String interval(Interval value) {
    return cast(
        "ARRAY[" + value.months() + ", " + value.days() + ", " + value.micros() + "]",
        DataType.INTERVAL);
  }

  /** In Trino NaN is unordered; in PostgreSQL it equals itself and is above every number. */
  @Override
  String comparison(Expr.Compare compare) {
    String plain = super.comparison(compare);
    DataType type = compare.left().type();
    if (type.is(TypeKind.ARRAY) || type.is(TypeKind.STRUCT)) {
      return switch (compare.operator()) {
        case EQ -> "IF($1 IS NOT NULL AND $2 IS NOT NULL, $1 IS NOT DISTINCT FROM $2)";
        case NE -> "IF($1 IS NOT NULL AND $2 IS NOT NULL, $1 IS DISTINCT FROM $2)";
        default -> throw lacks("the order of " + type);
      };
    }
    if (!type.kind().isFloat()) {
      return plain;
    }
    String left = mayBeNan(compare.left()) ? "is_nan($1)" : "false";
    String right = mayBeNan(compare.right()) ? "is_nan($2)" : "false";
    String symbol = Operators.symbol(compare.operator());
    return "CASE WHEN "
        + left
        + " OR "
        + right
        + " THEN CAST("
        + left
        + " AS INTEGER) "
        + symbol
        + " CAST("
        + right
        + " AS INTEGER) ELSE "
        + plain
        + " END";
  }

  @Override
  boolean matchesAlike(DataType type) {
    return !type.kind().isFloat() && type.fields().isEmpty();
  }

  @Override
  List<String> sortable(String sql, DataType type) {
    if (!type.fields().isEmpty()) {
      throw lacks("the order of " + type);
    }
    if (type.kind().isFloat()) {
      return List.of("is_nan(" + sql + ")", sql);
    }
    return List.of(
        type.is(TypeKind.INTERVAL)
            ? "(("
                + sql
                + "[1] * 30 + "
                + sql
                + "[2]) * "
                + Times.MICROS_PER_DAY
                + " + "
                + sql
                + "[3])"
            : sql);
  }

  @Override
  Optional<String> let(String prefix, List<String> values, Function<List<String>, String> body) {
    List<String> fields =
        IntStream.rangeClosed(1, values.size()).mapToObj(i -> prefix + "[" + i + "]").toList();
    return Optional.of(
        "transform(ARRAY[ROW("
            + String.join(", ", values)
            + ")], "
            + prefix
            + " -> "
            + body.apply(fields)
            + ")[1]");
  }

  @Override
  String unnest(From.Unnest source, Function<Expr, String> sql) {
    DataType element = source.arrays().get(0).type().element();
    List<Long> bounds =
        series(source).orElse(List.of()).stream()
            .flatMap(
                bound ->
                    bound instanceof Expr.Literal literal && literal.value() instanceof Long value
                        ? Stream.of(value)
                        : Stream.empty())
            .toList();
    if (bounds.size() == 3
        && !source.ordinality()
        && Long.compare(bounds.get(1), bounds.get(0)) == Long.signum(bounds.get(2))) {
      return "(SELECT "
          + cast("sequential_number", element)
          + " FROM TABLE(sequence(start => "
          + bounds.get(0)
          + ", stop => "
          + bounds.get(1)
          + ", step => "
          + bounds.get(2)
          + ")))";
    }
    if (source.arrays().stream().anyMatch(array -> array.type().element().is(TypeKind.STRUCT))) {
      throw lacks("unnesting an array of structs");
    }
    return source.arrays().stream()
        .map(sql)
        .collect(joining(", ", "UNNEST(", source.ordinality() ? ") WITH ORDINALITY" : ")"));
  }

  @Override
  String limit(long limit, long offset) {
    if (limit > Integer.MAX_VALUE || offset > Integer.MAX_VALUE) {
      throw lacks("a LIMIT or OFFSET this large");
    }
    return (offset == 0 ? "" : " OFFSET " + offset) + (limit < 0 ? "" : " LIMIT " + limit);
  }
}
