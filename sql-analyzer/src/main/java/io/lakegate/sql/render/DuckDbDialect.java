package io.lakegate.sql.render;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.value.Numerics;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** DuckDB 2.0, with its session zone at UTC. */
final class DuckDbDialect extends Dialect {
  @Override
  EngineDialect id() {
    return EngineDialect.DUCKDB;
  }

  @Override
  boolean has(Feature feature) {
    return true;
  }

  @Override
  String typeName(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN,
          SMALLINT,
          INTEGER,
          BIGINT,
          REAL,
          DOUBLE,
          DATE,
          TIME,
          TIMESTAMP,
          TIMESTAMPTZ,
          INTERVAL,
          UUID ->
          type.kind().name();
      case NUMERIC ->
          Numerics.isFloating(type)
              ? "DOUBLE"
              : "DECIMAL(" + type.precision() + ", " + type.scale() + ")";
      case CHAR, VARCHAR, TEXT, JSON, JSONB, UNKNOWN -> "VARCHAR";
      case BYTEA -> "BLOB";
      case ARRAY -> typeName(type.element()) + "[]";
      case STRUCT -> "STRUCT" + fieldTypes(type);
      case MAP -> mapType(type);
    };
  }

  @Override
  String point(Object value, DataType type) {
    return cast(string(HostCalls.duckDbText(value, type)), type);
  }

  @Override
  String bytes(String hex) {
    return "unhex('" + hex + "')";
  }

  @Override
  String interval(Interval value) {
    return cast(string(HostCalls.duckDbText(value, DataType.INTERVAL)), DataType.INTERVAL);
  }

  @Override
  Optional<String> let(String prefix, List<String> values, Function<List<String>, String> body) {
    List<String> names = IntStream.rangeClosed(1, values.size()).mapToObj(i -> prefix + i).toList();
    return Optional.of(
        "invoke(lambda "
            + String.join(", ", names)
            + ": "
            + body.apply(names)
            + ", "
            + String.join(", ", values)
            + ")");
  }

  @Override
  String unnest(From.Unnest source, Function<Expr, String> sql) {
    Optional<List<Expr>> series = series(source);
    if (series.isPresent()) {
      String rows = series.get().stream().map(sql).collect(joining(", ", "generate_series(", ")"));
      return "LATERAL (SELECT "
          + cast("v", source.arrays().get(0).type().element())
          + (source.ordinality()
              ? ", n FROM " + rows + " WITH ORDINALITY s(v, n))"
              : " FROM " + rows + " s(v))");
    }
    List<String> arrays = source.arrays().stream().map(sql).toList();
    String ordinality =
        arrays.stream()
            .map(array -> "len(" + array + ")")
            .collect(joining(", ", ", unnest(generate_series(1, greatest(", ")))"));
    return "LATERAL (SELECT "
        + arrays.stream().map(array -> "unnest(" + array + ")").collect(joining(", "))
        + (source.ordinality() ? ordinality : "")
        + ")";
  }

  /** DuckDB would make one BETWEEN of two such comparisons, and has none for nested values. */
  @Override
  String comparison(Expr.Compare compare) {
    String plain = super.comparison(compare);
    boolean ordered =
        compare.operator() != ScanFilter.Operator.EQ
            && compare.operator() != ScanFilter.Operator.NE;
    return ordered && !compare.left().type().fields().isEmpty()
        ? "COALESCE(" + plain + ", NULL)"
        : plain;
  }
}
