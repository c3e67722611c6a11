package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Trait.NULL_AWARE;
import static io.lakegate.sql.tree.Trait.SET_RETURNING;
import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.CatalogType;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.Ordering;
import io.lakegate.sql.value.TimeZones;
import io.lakegate.sql.value.Times;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Arrays, structs and maps, and the functions that give rows. Arrays start at 1. */
final class ArrayFunctions {
  /** The longest series that is written out as an array. */
  private static final int MAX_SERIES = 10_000;

  private static final String STEPS = "(CAST($2 AS DOUBLE) - $1) / $3";

  private ArrayFunctions() {}

  static void addTo(FunctionTable table) {
    access(table);
    building(table);
    searching(table);
    series(table);
    ArrayShapes.addTo(table);
  }

  private static void access(FunctionTable table) {
    table
        .scalar("_element(T[], int4) T")
        .duckdb("CASE WHEN $2 > 0 THEN $1[$2] END")
        .trino("IF($2 > 0, element_at($1, $2))");
    table
        .scalar("_slice(T[], int4, int4) T[]")
        .duckdb("list_slice($1, IF($2 < 1, 1, $2), IF($3 < 0, 0, $3))")
        .trino(
            "slice($1, greatest($2, 1), greatest(least($3, cardinality($1)) - greatest($2, 1) + 1, 0))");
    table
        .scalar("_field(any, int4) any")
        .typed(
            arguments ->
                arguments
                    .get(0)
                    .type()
                    .fields()
                    .get(
                        ((Long) requireNonNull(((Expr.Literal) arguments.get(1)).value()))
                                .intValue()
                            - 1)
                    .type())
        .duckdb("struct_extract_at($1, $2)")
        .trino("$1[$2]");
    table
        .scalar("_entry(any, any) any")
        .typed(arguments -> arguments.get(0).type().fields().get(1).type())
        .duckdb("map_extract_value($1, $2)")
        .trino("element_at($1, $2)");
    table
        .scalar("_row(any...) any")
        .with(NULL_AWARE)
        .typed(
            fields ->
                DataType.struct(
                    IntStream.range(0, fields.size())
                        .mapToObj(i -> new Column("f" + (i + 1), fields.get(i).type()))
                        .toList()))
        .both("ROW($*)");
    table.scalar("_record(any...) any").with(NULL_AWARE).both("CAST(ROW($*) AS $T)");
    table
        .scalar("_each(T[], any) any")
        .typed(arguments -> DataType.array(arguments.get(1).type()))
        .duckdb("list_transform($1, $2)")
        .trino("transform($1, $2)");
    table.scalar("cardinality(T[]) int4").duckdb("len($1)").trino("cardinality($1)");
    table
        .scalar("array_length(T[], int4) int4")
        .means("case when $2 = 1 then nullif(cardinality($1), 0) end");
    table.alias("array_upper", "array_length");
    table
        .scalar("array_lower(T[], int4) int4")
        .means("case when $2 = 1 and cardinality($1) > 0 then 1 end");
    table.scalar("array_ndims(T[]) int4").means("array_lower($1, 1)");
    table
        .scalar("generate_subscripts(T[], int4, bool) int4[]")
        .with(SET_RETURNING)
        .means(
            "case when $3 then _series(array_length($1, $2), 1, -1) when not $3 then _series(1, array_length($1, $2), 1) end");
    table.scalar("unnest(T[]) T[]").with(SET_RETURNING).means("$1");
    table
        .scalar("generate_subscripts(T[], int4) int4[]")
        .with(SET_RETURNING)
        .means(
            call ->
                call.sql(
                    call.argument(0) instanceof Expr.Cast cast
                            && cast.operand().type().equals(CatalogType.INT2VECTOR)
                        ? "_series(0, array_length($1, $2) - 1, 1)"
                        : "_series(1, array_length($1, $2), 1)",
                    call.arguments()));
  }

  private static void building(FunctionTable table) {

    table
        .scalar("_array(T...) T[]")
        .with(NULL_AWARE)
        .duckdb("[$*]")
        .trino("ARRAY[$*]")
        .java(Arguments::values);
    table
        .scalar("array_cat(T[], T[]) T[]")
        .with(NULL_AWARE)
        .on(EngineDialect.DUCKDB, (operands, type) -> Growth.concatArrays(operands))
        .trino("COALESCE(concat($1, $2), $1, $2)");
    table.scalar("array_append(T[], T) T[]").with(NULL_AWARE).means("array_cat($1, array[$2])");
    table.scalar("array_prepend(T, T[]) T[]").with(NULL_AWARE).means("array_cat(array[$1], $2)");
    table.scalar("||(T[], T[]) T[]").with(NULL_AWARE).means("array_cat($1, $2)");
    table.scalar("||(T[], T) T[]").with(NULL_AWARE).means("array_append($1, $2)");
    table.scalar("||(T, T[]) T[]").with(NULL_AWARE).means("array_prepend($1, $2)");
    table
        .scalar("array_remove(T[], T) T[]")
        .with(NULL_AWARE)
        .duckdb("list_filter($1, lambda e: e IS DISTINCT FROM $2)")
        .trino("filter($1, e -> e IS DISTINCT FROM $2)");
    table
        .scalar("array_replace(T[], T, T) T[]")
        .with(NULL_AWARE)
        .on(EngineDialect.DUCKDB, (operands, type) -> Growth.replaceElements(operands))
        .trino("transform($1, e -> IF(e IS DISTINCT FROM $2, e, $3))");
    table
        .scalar("_join(text[], text) text")
        .on(EngineDialect.DUCKDB, (operands, type) -> Growth.join(operands))
        .trino("array_join($1, $2)");
    table
        .scalar("array_to_string(T[], text) text")
        .means(
            "case when cardinality(array_remove($1, null)) = 0 and $2 is not null then '' else _join($1::text[], $2) end");
    table
        .scalar("array_to_string(T[], text, text) text")
        .with(NULL_AWARE)
        .means("array_to_string(array_replace($1::text[], null, $3), $2)");
    table
        .scalar("_split_at(text, text) text[]")
        .duckdb("string_split($1, $2)")
        .trino("IF($2 = '', regexp_extract_all($1, '(?s).'), split($1, $2))");
    table
        .scalar("string_to_array(text, text) text[]")
        .with(NULL_AWARE)
        .means(
            "case when $1 = '' then '{}' when $2 = '' and $1 is not null then array[$1] else _split_at($1, coalesce($2, '')) end");
    table
        .scalar("string_to_array(text, text, text) text[]")
        .with(NULL_AWARE)
        .means("array_replace(string_to_array($1, $2), $3, null)");
    table
        .scalar("string_to_table(text, text) text[]")
        .with(NULL_AWARE, SET_RETURNING)
        .means("string_to_array($1, $2)");
    table
        .scalar("string_to_table(text, text, text) text[]")
        .with(NULL_AWARE, SET_RETURNING)
        .means("string_to_array($1, $2, $3)");
  }

  private static void searching(FunctionTable table) {
    table
        .scalar("array_position(T[], T) int4")
        .with(NULL_AWARE)
        .duckdb("list_position($1, $2)")
        .trino("nullif(array_position(transform($1, e -> e IS NOT DISTINCT FROM $2), true), 0)");
    table
        .scalar("array_position(T[], T, int4) int4")
        .with(NULL_AWARE)
        .means(
            """
            case when $3 is null and cardinality($1) > 0 then _fail('22004', 'initial position must not be null')
            else array_position(_slice($1, $3, cardinality($1)), $2) + greatest($3, 1) - 1 end""");
    table
        .scalar("array_positions(T[], T) int4[]")
        .with(NULL_AWARE)
        .duckdb(
            "CAST(list_filter(list_transform($1, lambda e, i: CASE WHEN e IS NOT DISTINCT FROM $2 THEN i END), lambda i: i IS NOT NULL) AS $T)");
    table
        .scalar("width_bucket(T, T[]) int4")
        .means(
            "case when array_position($2, null) is not null then _fail('22004', 'thresholds array must not contain NULLs') when $1 is not null then _reached($1, $2) end");
    table.scalar("_reached(T, T[]) int4").duckdb("len(list_filter($2, lambda e: e <= $1))");
    // "= ANY": null rather than false when a null leaves the question open.
    table
        .scalar("_contains(T[], T) bool")
        .with(NULL_AWARE)
        .means(
            """
        case when cardinality($1) = 0 then false when $1 is null or $2 is null then null
             when array_position($1, $2) is not null then true when array_position($1, null) is null then false end""");
    table
        .scalar("@>(T[], T[]) bool")
        .duckdb(
            "(list_has_all($1, $2) AND list_count($2) = len($2) AND $1 IS NOT NULL OR NULL AND ($1 IS NULL OR $2 IS NULL))")
        .trino("IF($1 IS NOT NULL, all_match($2, e -> COALESCE(contains($1, e), false)))");
    table.scalar("<@(T[], T[]) bool").means("$2 @> $1");
    table
        .scalar("&&(T[], T[]) bool")
        .duckdb("list_has_any($1, $2)")
        .trino("IF($1 IS NOT NULL, any_match($2, e -> COALESCE(contains($1, e), false)))");
  }

  private static void series(FunctionTable table) {
    String zeroStep = "_fail('22023', 'step size cannot equal zero')";
    for (String type : List.of("int4", "int8", "numeric")) {
      String step = "(" + String.join(", ", type, type, type) + ") " + type + "[]";
      table
          .scalar("generate_series(" + type + ", " + type + ") " + type + "[]")
          .with(SET_RETURNING)
          .means(
              call -> call.call("_series", call.argument(0), call.argument(1), Expr.Literal.of(1)));
      table
          .scalar("generate_series" + step)
          .with(SET_RETURNING)
          .means("case when $3 = 0 then " + zeroStep + " else _series($1, $2, $3) end");
      Routine series = table.scalar("_series" + step);
      if (type.equals("numeric")) {
        series
            .typed(
                arguments ->
                    DataType.array(
                        arguments.stream()
                            .map(Expr::type)
                            .reduce((left, right) -> Numerics.common(left, right, 0))
                            .orElseThrow()))
            .java(
                call ->
                    listed(
                        call,
                        call.decimal(2).signum(),
                        value -> ((BigDecimal) value).add(call.decimal(2))));
      } else {
        series
            .on(EngineDialect.DUCKDB, (operands, result) -> Growth.numbers(operands))
            .trino(
                "CAST(CASE WHEN "
                    + STEPS
                    + " < 0 THEN ARRAY[] WHEN "
                    + STEPS
                    + " >= "
                    + MAX_SERIES
                    + " THEN "
                    + GeneralFunctions.trinoGivesUp("make so long a series")
                    + " ELSE sequence($1, $2, $3) END AS $T)");
      }
    }
    for (String type : List.of("timestamptz", "timestamp")) {
      String step = "(" + type + ", " + type + ", interval) " + type + "[]";
      table
          .scalar("generate_series" + step)
          .with(SET_RETURNING)
          .means(
              call ->
                  call.sql(
                      "case when _span($3) = 0 then "
                          + zeroStep
                          + " else "
                          + (needsJava(call) ? "_listed" : "_series")
                          + "($1, $2, $3) end",
                      call.arguments()));
      table
          .scalar("_series" + step)
          .on(EngineDialect.DUCKDB, (operands, result) -> Growth.times(operands));
      table.scalar("_listed" + step).java(ArrayFunctions::times);
    }
  }

  /**
   * A short series is written out, which suits every engine. So is one that crosses changes of
   * offset.
   */
  private static boolean needsJava(Invocation call) {
    Expr count = call.sql("_span($2 - $1) / nullif(_span($3), 0)", call.arguments());
    if (count instanceof Expr.Literal literal
        && literal.value() instanceof Long steps
        && steps < MAX_SERIES / 2) {
      return true;
    }
    Expr onlyTime = call.sql("_months($1) = 0 and _days($1) = 0", call.argument(2));
    return call.argument(0).type().is(TypeKind.TIMESTAMPTZ)
        && !call.context().timeZone().normalized().equals(ZoneOffset.UTC)
        && !onlyTime.equals(Expr.Literal.TRUE);
  }

  private static Object times(Arguments call) {
    Interval step = call.interval(2);
    ZoneId zone = call.conversions().zone();
    UnaryOperator<LocalDateTime> days =
        local -> local.plusMonths(step.months()).plusDays(step.days());
    int direction =
        Long.signum((step.months() * 30L + step.days()) * Times.MICROS_PER_DAY + step.micros());
    return listed(
        call,
        direction,
        value -> {
          if (value instanceof Instant instant) {
            boolean onlyTime = step.months() == 0 && step.days() == 0;
            return (onlyTime
                    ? instant
                    : TimeZones.toInstant(days.apply(LocalDateTime.ofInstant(instant, zone)), zone))
                .plus(step.micros(), ChronoUnit.MICROS);
          }
          return days.apply((LocalDateTime) value).plus(step.micros(), ChronoUnit.MICROS);
        });
  }

  private static List<Object> listed(Arguments call, int direction, UnaryOperator<Object> next) {
    List<Object> values = new ArrayList<>();
    for (Object value = call.get(0);
        direction != 0 && direction * Ordering.compare(value, call.get(1)) <= 0;
        value = next.apply(value)) {
      if (values.size() == 10 * MAX_SERIES) {
        throw new GatewayException(
                ErrorCode.LIMIT_EXCEEDED,
                "this kind of series is limited to " + values.size() + " values")
            .withHint("Generate integers, and compute the values from them.");
      }
      values.add(value);
    }
    return values;
  }
}
