package io.lakegate.sql.render;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.value.Numerics;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Snowflake, for scalar types only. */
final class SnowflakeDialect extends Dialect {
  @Override
  EngineDialect id() {
    return EngineDialect.SNOWFLAKE;
  }

  @Override
  boolean has(Feature feature) {
    return false;
  }

  @Override
  String typeName(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, DOUBLE, DATE -> type.kind().name();
      case SMALLINT, INTEGER, BIGINT -> typeName(Numerics.holding(type));
      case NUMERIC ->
          Numerics.isFloating(type)
              ? "DOUBLE"
              : "NUMBER(" + type.precision() + ", " + type.scale() + ")";
      case CHAR, VARCHAR, TEXT, JSON, JSONB, UNKNOWN -> "VARCHAR";
      case BYTEA -> "BINARY";
      case TIME -> "TIME(6)";
      case TIMESTAMP -> "TIMESTAMP_NTZ(6)";
      case TIMESTAMPTZ -> "TIMESTAMP_LTZ(6)";
      // Its only floating type has 64 bits.
      case REAL, INTERVAL, UUID, ARRAY, STRUCT, MAP -> throw lacks("the type " + type);
    };
  }

  @Override
  String string(String text) {
    return super.string(text.replace("\\", "\\\\"));
  }

  @Override
  String interval(Interval value) {
    throw lacks("the type interval");
  }

  @Override
  Optional<String> let(String prefix, List<String> values, Function<List<String>, String> body) {
    return Optional.empty();
  }

  @Override
  String unnest(From.Unnest source, Function<Expr, String> sql) {
    throw lacks("set-returning functions");
  }

  @Override
  String limit(long limit, long offset) {
    return limit < 0 && offset > 0 ? " LIMIT NULL OFFSET " + offset : super.limit(limit, offset);
  }
}
