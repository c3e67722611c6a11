package io.lakegate.sql.mysql.function;

import static io.lakegate.sql.tree.Trait.NULL_AWARE;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.mysql.value.MysqlTimes;
import io.lakegate.sql.mysql.value.MysqlValues;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.Times;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** MySQL's conditionals and casts, and its functions that read the session. */
final class MysqlGeneral {
  private MysqlGeneral() {}

  static void addTo(MysqlFunctions table) {
    conditionals(table);
    casts(table);
    session(table);
  }

  private static void conditionals(MysqlFunctions table) {
    table.scalar("if(bool, T, T) T").with(NULL_AWARE).means("case when $1 then $2 else $3 end");
    table
        .scalar("coalesce(T...) T")
        .with(NULL_AWARE)
        .means(call -> call.call("coalesce", call.arguments()));
    table.scalar("ifnull(T, T) T").with(NULL_AWARE).means("coalesce($1, $2)");
    table
        .scalar("nullif(any, any) any")
        .with(NULL_AWARE)
        .means(
            call ->
                call.sql(
                    "case when $2 then null else $1 end",
                    call.argument(0),
                    call.compare(Operator.EQ, call.argument(0), call.argument(1))));
    table.scalar("isnull(any) bool").with(NULL_AWARE).means("$1 is null");
    table.scalar("xor(bool, bool) bool").means("$1 <> $2");
    table.scalar("greatest(any, any...) any").means(call -> extreme(call, ">"));
    table.scalar("least(any, any...) any").means(call -> extreme(call, "<"));
    table
        .scalar("interval(any, any...) int8")
        .with(NULL_AWARE)
        .means(
            call -> {
              Expr found = Expr.Literal.of(call.arguments().size() - 1);
              for (int i = call.arguments().size() - 1; i > 0; i--) {
                found =
                    call.sql(
                        "case when _as_number($1) < _as_number($2) then $3 else $4 end",
                        call.argument(0),
                        call.argument(i),
                        Expr.Literal.of(i - 1),
                        found);
              }
              return call.sql("case when $1 is null then -1 else $2 end", call.argument(0), found);
            });
  }

  /**
   * Dates make the others dates, and otherwise a string makes them strings. One null gives null.
   */
  private static Expr extreme(Invocation call, String beats) {
    call.arguments().forEach(MysqlDecimals::requireCarried);
    Set<TypeKind> kinds =
        call.arguments().stream().map(value -> value.type().kind()).collect(Collectors.toSet());
    String conversion =
        kinds.size() == 1 && !kinds.contains(TypeKind.BOOLEAN) && !kinds.contains(TypeKind.JSONB)
            ? ""
            : kinds.stream().allMatch(kind -> kind == TypeKind.TIME || kind == TypeKind.INTERVAL)
                ? "_as_interval"
                : kinds.contains(TypeKind.TIMESTAMP) || kinds.contains(TypeKind.TIMESTAMPTZ)
                    ? "_as_timestamp"
                    : kinds.contains(TypeKind.DATE)
                        ? "_as_date"
                        : kinds.stream()
                                .allMatch(kind -> kind.isNumber() || kind == TypeKind.BOOLEAN)
                            ? "_as_number"
                            : "_as_text";
    return call.arguments().stream()
        .map(
            value ->
                conversion.isEmpty()
                    ? value
                    : conversion.matches("_as_(date|timestamp)") && value.type().kind().isString()
                        ? call.sql(
                            "case when $1 is not null then coalesce("
                                + conversion
                                + "($1), _fail('0A000', 'GREATEST and LEAST of a date and a text that is none are not supported')) end",
                            value)
                        : call.call(conversion, value))
        .reduce(
            (best, next) ->
                call.sql(
                    "case when $2 " + beats + " $1 then $2 when $2 is not null then $1 end",
                    best,
                    next))
        .orElseThrow();
  }

  /** Whether the value is a date, or a constant that reads as one with no time of day. */
  static boolean isDate(Invocation call, Expr value) {
    MysqlTimes.Point point =
        value instanceof Expr.Literal literal
                && (literal.value() instanceof String || literal.value() instanceof Long)
            ? MysqlTimes.point(literal.value().toString(), call.context().timeZone())
            : null;
    return value.type().is(TypeKind.DATE) || (point != null && !point.hasClock());
  }

  private static void casts(MysqlFunctions table) {
    table
        .scalar("cast as signed(any) int8")
        .means(
            call ->
                call.sql(
                    call.argument(0).type().kind().isFloat()
                            && call.argument(0) instanceof Expr.Literal
                        ? "_saturated($1)"
                        : "_bits($1)",
                    call.arguments()));
    table
        .scalar("cast as unsigned(any) any")
        .means(
            call ->
                call.argument(0).type().is(TypeKind.NUMERIC)
                        && Numerics.integerDigits(call.argument(0).type()) > 18
                    ? call.cast(
                        call.sql(
                            "case when $1 >= 18446744073709551615 then 18446744073709551615 when $1 >= 0 then $1::numeric(20, 0) else _unsigned(_bits($1)) end",
                            call.arguments()),
                        MysqlTypes.UNSIGNED)
                    : call.sql("_unsigned(_bits($1))", call.arguments()));
    table.scalar("cast as double(float8) float8").means("$1");
    table
        .scalar("cast as float(float8) float4")
        .means(
            call -> call.cast(call.cast(call.argument(0), DataType.REAL), MysqlTypes.SHORT_FLOAT));
    table
        .scalar("cast as float(float8, int8) any")
        .means(
            call ->
                (Long) call.constant(1) > 24
                    ? call.argument(0)
                    : call.call("_mysql_cast as float", call.argument(0)));
    for (String sizes : List.of("", ", int8", ", int8, int8")) {
      table.scalar("cast as decimal(any" + sizes + ") any").means(MysqlGeneral::decimal);
    }
    table
        .scalar("cast as char(any) text")
        .means(
            call ->
                call.argument(0).type().is(TypeKind.BYTEA)
                    ? MysqlTexts.decoded(call.argument(0))
                        .orElseGet(
                            () ->
                                call.call(
                                    call.writes() ? "_as_utf8" : "_if_utf8", call.argument(0)))
                    : MysqlTexts.text(call, call.argument(0)));
    table
        .scalar("cast as char(any, int8) text")
        .means("_substr(\"_mysql_cast as char\"($1), 1, $2)");
    table.scalar("cast as binary(bytea) bytea").means("$1");
    table
        .scalar("cast as binary(bytea, int8) bytea")
        .means("_latin1_bytes(_mysql_rpad(_latin1_text($1), $2, _latin1_text('\\x00'::bytea)))");
    table.scalar("cast as date(date) date").means("$1");
    table.scalar("cast as datetime(timestamp) timestamp").means("_to_places($1, 0)");
    table.scalar("cast as datetime(timestamp, int8) timestamp").means("_to_places($1, $2::int4)");
    table
        .block("_to_places(timestamp, int4) timestamp")
        .means(
            call -> {
              long step = step(call);
              Expr value = call.argument(0);
              boolean whole =
                  value instanceof Expr.Cast cast && cast.operand().type().is(TypeKind.DATE);
              return step == 1 || whole
                  ? value
                  : step == Times.MICROS_PER_SECOND
                      ? call.sql("_trunc_second(_add_micros($1, 500000))", value)
                      : call.sql(
                          "_add_micros($1, -(_micros($1::time) % $2))",
                          call.sql("_add_micros($1, $2)", value, Expr.Literal.of(step / 2)),
                          Expr.Literal.of(step));
            });
    table.scalar("cast as time(any) any").means("\"_mysql_cast as time\"($1, 0)");
    table
        .scalar("cast as time(any, int8) any")
        .means(
            call -> {
              Expr micros =
                  call.sql(
                      "(case when $1 < 0 then $1 - $2 / 2 else $1 + $2 / 2 end) / $2 * $2",
                      call.call("_as_micros", call.argument(0)),
                      Expr.Literal.of(step(call)));
              return call.sql("_interval(0, 0, $1)", micros);
            });
    table
        .scalar("cast as year(any) int8")
        .means(
            call ->
                call.sql(
                    call.argument(0).type().kind().isNumber()
                            || call.argument(0).type().kind().isString()
                        ? "case when _as_int8($1) between 1 and 69 then _as_int8($1) + 2000 when _as_int8($1) between 70 and 99 then _as_int8($1) + 1900 when _as_int8($1) between 1901 and 2155 then _as_int8($1) end"
                        : "_year(_as_timestamp($1))",
                    call.arguments()));
  }

  /** The microseconds in the last of as many decimals of a second as the second argument gives. */
  static long step(Invocation call) {
    long places = (Long) call.constant(call.arguments().size() - 1);
    if (places < 0 || places > 6) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "a time has from 0 to 6 decimals");
    }
    return BigInteger.TEN.pow(6 - (int) places).longValue();
  }

  /** In a query, a value that does not fit becomes the nearest that does. */
  private static Expr decimal(Invocation call) {
    long precision = call.arguments().size() > 1 ? (Long) call.constant(1) : 10;
    long scale = call.arguments().size() > 2 ? (Long) call.constant(2) : 0;
    if (precision < 1 || precision > 65 || scale > Math.min(precision, 30)) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR,
          "a decimal has at most 65 digits, of which at most 30 are decimals");
    }
    DataType type =
        DataType.numeric((int) Math.min(precision, DataType.MAX_PRECISION), (int) scale);
    Expr value = call.argument(0);
    if (precision > DataType.MAX_PRECISION
        && value instanceof Expr.Literal literal
        && !call.writes()
        && (literal.value() instanceof String || literal.value() instanceof BigDecimal)) {
      BigDecimal most =
          new BigDecimal(BigInteger.TEN.pow((int) precision).subtract(BigInteger.ONE), (int) scale);
      Expr exact =
          MysqlDecimals.constant(
              MysqlValues.decimal(
                      literal.value() instanceof BigDecimal given
                          ? given.toPlainString()
                          : literal.value().toString())
                  .setScale((int) scale, RoundingMode.HALF_UP)
                  .min(most)
                  .max(most.negate()));
      return MysqlDecimals.isWide(exact) ? exact : call.cast(exact, type);
    }
    Expr number =
        value.type().kind().isString() || value.type().kind().isJson()
            ? call.cast(
                call.call("_leading_number", MysqlReading.numeral(call, value)),
                DataType.numeric(DataType.MAX_PRECISION, (int) scale))
            : MysqlArithmetic.carried(MysqlConversions.number(call, value));
    DataType from = Numerics.holding(number.type());
    boolean fits =
        !from.kind().isFloat()
            && Numerics.integerDigits(from) + (from.scale() > scale ? 1 : 0)
                <= Numerics.integerDigits(type);
    if (fits || call.writes() || precision >= DataType.MAX_PRECISION) {
      return call.cast(number, type);
    }
    Expr largest =
        new Expr.Literal(
            type,
            new BigDecimal(
                BigInteger.TEN.pow((int) precision).subtract(BigInteger.ONE), (int) scale));
    return call.cast(
        call.sql(
            "case when $1 >= $2 then $2 when $1 <= -$2 then -$2 else $1::" + type + " end",
            number,
            largest),
        type);
  }

  private static void session(MysqlFunctions table) {
    constant(table, "version", AnalysisContext::version);
    constant(table, "user", context -> context.user() + "@%");
    table.alias("user", "current_user", "session_user", "system_user");
    constant(table, "current_role", context -> "NONE");
    table
        .scalar("database() text")
        .with(Trait.SESSION)
        .means(
            call ->
                new Expr.Literal(
                    DataType.TEXT, call.context().searchPath().stream().findFirst().orElse(null)));
    table.alias("database", "schema");
    table
        .scalar("connection_id() int8")
        .with(Trait.SESSION)
        .means(call -> systemVariable(call, "pseudo_thread_id"));
    table
        .scalar("last_insert_id() int8")
        .with(Trait.SESSION)
        .means(call -> systemVariable(call, "last_insert_id"));
    table
        .scalar("@(text) any")
        .with(Trait.SESSION)
        .means(
            call ->
                call.text(0).startsWith("@@")
                    ? systemVariable(
                        call, call.text(0).replaceFirst("^@@(session\\.|local\\.)?", ""))
                    : call.context()
                        .settings()
                        .apply(call.text(0))
                        .map(stored -> call.sql(stored))
                        .orElse(new Expr.Literal(DataType.UNKNOWN, null)));
    // A user's variable keeps its type, so it is kept as a constant in the function table's SQL.
    table
        .scalar("kept in a variable(any) text")
        .means(
            call -> {
              Expr value = call.argument(0);
              MysqlDecimals.requireCarried(value);
              DataType type =
                  value.type().is(TypeKind.BOOLEAN)
                      ? DataType.INTEGER
                      : value.type().is(TypeKind.REAL) ? DataType.DOUBLE : value.type();
              boolean typed = type.kind().isNumber() || type.is(TypeKind.BYTEA);
              return call.call(
                  "_constant",
                  typed
                      ? call.cast(call.cast(value, type), DataType.TEXT)
                      : call.call("_as_text", value),
                  Expr.Literal.of((typed ? type : DataType.TEXT).toString()));
            });
    table
        .block("_constant(text, text) text")
        .all("('''' || replace($1, '''', '''''') || '''::' || $2)")
        .java(call -> Quoting.literal(call.text(0)) + "::" + call.text(1));
    table.scalar("sleep(float8) int8").with(Trait.VOLATILE).means("length(pg_sleep($1))");
    table.scalar("uuid() text").means("gen_random_uuid()::text");
  }

  private static void constant(
      MysqlFunctions table, String name, Function<AnalysisContext, String> value) {
    table
        .scalar(name + "() text")
        .with(Trait.SESSION)
        .means(call -> Expr.Literal.of(value.apply(call.context())));
  }

  private static Expr systemVariable(Invocation call, String name) {
    Function<String, Optional<String>> settings = call.context().settings();
    String plain = name.replaceFirst("^global\\.", "");
    String value =
        settings
            .apply(name)
            .or(() -> settings.apply(plain))
            .orElseThrow(
                () ->
                    new GatewayException(
                        ErrorCode.UNDEFINED_VARIABLE, "Unknown system variable '" + plain + "'"));
    if (value.matches("-?\\d{1,18}")) {
      return new Expr.Literal(DataType.BIGINT, Long.valueOf(value));
    }
    return value.matches("\\d{1,20}(\\.\\d{1,9})?")
        ? Expr.Literal.of(new BigDecimal(value))
        : new Expr.Literal(
            DataType.TEXT, value.equals(AnalysisContext.NULL_VARIABLE) ? null : value);
  }
}
