package io.lakegate.sql.mysql.function;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.mysql.value.MysqlJson;
import io.lakegate.sql.mysql.value.MysqlJsonType;
import io.lakegate.sql.mysql.value.MysqlValues;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Converts SQL's values to JSON and back. */
final class MysqlJsonValues {
  private MysqlJsonValues() {}

  static void addTo(MysqlFunctions table) {
    table.block("_parse_json(text) jsonb").java(call -> MysqlJson.parse(call.text(0)));
    // As a document a string is JSON text; as a value it is a JSON string.
    table
        .block("_as_jsonb(any) jsonb")
        .means(
            call ->
                call.sql(
                    call.argument(0).type().kind().isString()
                            || call.argument(0).type().is(TypeKind.UNKNOWN)
                        ? "_parse_json($1::text)"
                        : "_json_value($1)",
                    call.arguments()));
    table
        .block("_json_value(any) jsonb")
        .means(
            call -> {
              Expr value = call.argument(0);
              return switch (value.type().kind()) {
                case JSONB -> value;
                case NUMERIC ->
                    MysqlDecimals.byBranch(
                        call,
                        value,
                        true,
                        branch ->
                            branch.type().is(TypeKind.NUMERIC)
                                ? marked(
                                    call,
                                    branch,
                                    branch.type().equals(MysqlTypes.UNSIGNED)
                                        ? MysqlJsonType.UNSIGNED_INTEGER
                                        : MysqlJsonType.DECIMAL)
                                : call.call("_json_scalar", branch));
                case JSON -> call.sql("_parse_json($1::text)", value);
                case ARRAY, STRUCT, MAP -> call.sql("_parse_json(_json($1)::text)", value);
                case BOOLEAN ->
                    call.sql(
                        value instanceof Expr.ColumnRef
                            ? "_json_scalar($1::int4)"
                            : "_json_scalar($1)",
                        value);
                case BYTEA ->
                    throw Errors.unsupported("a binary string cannot be put in JSON")
                        .withHint("Use TO_BASE64 or CAST(x AS CHAR).");
                case INTERVAL ->
                    marked(
                        call,
                        call.cast(value, MysqlTypes.withDigits(value.type(), 6)),
                        MysqlJsonType.TIME);
                case CHAR, UNKNOWN -> call.sql("_json_scalar(_as_text($1))", value);
                default -> call.call("_json_scalar", value);
              };
            });
    table.block("_json_scalar(any) jsonb").java(MysqlJsonValues::scalar);
    table
        .block("_json_marked(text, text) jsonb")
        .java(call -> MysqlJsonType.valueOf(call.text(1)).marked(call.text(0)));
    table.block("_json_key(jsonb) text").java(call -> MysqlJson.key(call.text(0)));
    table.block("_json_sort_key(jsonb) text").java(call -> MysqlJson.sortKey(call.text(0)));
    table.scalar("cast as json(jsonb) jsonb").means("$1");
    table.scalar("json as written(text) jsonb").means(call -> written(call.argument(0)));
    table
        .block("_json_shown(jsonb) jsonb")
        .means(
            call ->
                call.sql(
                    "case when _matches($1::text, $2) then _unmarked($1) else $1 end",
                    call.argument(0),
                    Expr.Literal.of(MysqlJsonType.MARK)))
        .java(call -> MysqlJsonType.unmarked(call.text(0)));
    table
        .block("_unmarked(jsonb) jsonb")
        .trino(MysqlConversions.notOnTrino("show this JSON"))
        .java(call -> MysqlJsonType.unmarked(call.text(0)));
    table.block("_json_numeral(jsonb) text").java(call -> numeral(call.text(0)));
    table.block("_json_whole(jsonb) text").java(call -> whole(call.text(0)));
    table.block("_json_datetime(jsonb) text").java(call -> temporal(call.text(0), false));
    table.block("_json_time(jsonb) text").java(call -> temporal(call.text(0), true));
  }

  /** For a text that is in the normal form already. */
  static Expr written(Expr text) {
    return text instanceof Expr.Literal literal
        ? new Expr.Literal(DataType.JSONB, literal.value())
        : new Expr.Cast(text, DataType.JSONB);
  }

  private static String scalar(Arguments call) {
    DataType type = call.types().get(0);
    String text = MysqlValues.text(call.get(0), type, call.conversions().zone());
    String precise = text.contains(".") ? text : text + ".000000";
    return switch (type.kind()) {
      case BOOLEAN -> call.get(0).toString();
      case SMALLINT, INTEGER, BIGINT -> MysqlJsonType.INTEGER.marked(text);
      case REAL, DOUBLE -> MysqlJson.number(call.floating(0));
      case DATE -> MysqlJsonType.DATE.marked(text);
      case TIME -> MysqlJsonType.TIME.marked(precise);
      case TIMESTAMP -> MysqlJsonType.DATETIME.marked(precise);
      case TIMESTAMPTZ -> MysqlJsonType.TIMESTAMP.marked(precise);
      default -> Json.quoted(text);
    };
  }

  private static Expr marked(Invocation call, Expr value, MysqlJsonType type) {
    return call.call("_json_marked", call.call("_as_text", value), Expr.Literal.of(type.name()));
  }

  /** The text to read a number from. */
  private static String numeral(String json) {
    MysqlJsonType type = MysqlJsonType.of(json);
    return type == MysqlJsonType.BOOLEAN
        ? json.equals("true") ? "1" : "0"
        : type.isTemporal() ? json : MysqlJson.unquoted(json);
  }

  /** Likewise for an integer. Only a number is rounded, and a double's half to the even side. */
  static String whole(String json) {
    return switch (MysqlJsonType.of(json)) {
      case DOUBLE -> new BigDecimal(json).setScale(0, RoundingMode.HALF_EVEN).toPlainString();
      case DECIMAL -> new BigDecimal(json).setScale(0, RoundingMode.HALF_UP).toPlainString();
      default -> numeral(json);
    };
  }

  /** The text to read a time or a date from. One of these is never read as the other. */
  static @Nullable String temporal(String json, boolean time) {
    MysqlJsonType type = MysqlJsonType.of(json);
    return type == MysqlJsonType.STRING
            || (type.isTemporal() && time == (type == MysqlJsonType.TIME))
        ? MysqlJson.unquoted(json)
        : null;
  }
}
