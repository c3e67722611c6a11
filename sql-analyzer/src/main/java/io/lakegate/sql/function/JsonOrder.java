package io.lakegate.sql.function;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Texts whose bytes sort, or are equal, as the {@code jsonb} values that they are made from. */
final class JsonOrder {
  /** A string, which is kept, or the zeros that end a number's fraction. */
  private static final String ZEROS =
      "(\"[^\"\\\\]*(?:\\\\.[^\"\\\\]*)*\")|(\\.\\d*[1-9])0+\\b|\\.0+\\b";

  private static final char END = '\1';
  private static final int EXPONENT_BIAS = 5_000_000;

  private JsonOrder() {}

  static void addTo(FunctionTable table) {
    table.scalar("_jsonb_order(jsonb) text").java(call -> order(call.text(0)));
    table
        .scalar("_jsonb_match(jsonb) text")
        .duckdb(
            "CASE WHEN contains($1, '.') THEN regexp_replace($1, '"
                + ZEROS
                + "', '\\1\\2', 'g') ELSE $1 END")
        .on(
            EngineDialect.TRINO,
            (operands, type) ->
                Template.of(
                    "regexp_replace($1, '" + ZEROS + "', $2)",
                    operands.get(0),
                    Expr.Literal.of("$1$2")));
    table
        .scalar("_distinct(T[]) T[]")
        .java(
            call -> {
              Set<@Nullable Object> seen = new HashSet<>();
              DataType type = call.resultType().element();
              return call.list(0).stream().filter(each -> seen.add(key(each, type))).toList();
            });
  }

  private static @Nullable Object key(@Nullable Object value, DataType type) {
    if (value instanceof List<?> parts) {
      List<@Nullable Object> keys = new ArrayList<>();
      IntStream.range(0, parts.size())
          .forEach(
              i ->
                  keys.add(
                      key(
                          parts.get(i),
                          type.fields().get(type.is(TypeKind.ARRAY) ? 0 : i).type())));
      return keys;
    }
    return value instanceof String json && type.is(TypeKind.JSONB) ? order(json) : value;
  }

  /** Null, strings, numbers, truth values, arrays, objects; but first of all an empty array. */
  private static String order(String json) {
    StringBuilder key = new StringBuilder();
    if (!json.equals("[]")) {
      append(key, json);
    }
    return key.toString();
  }

  private static void append(StringBuilder key, String json) {
    switch (Json.typeOf(json)) {
      case "null" -> key.append('a');
      case "string" -> appendText(key.append('b'), String.valueOf(Json.asText(json)));
      case "number" -> appendNumber(key.append('c'), new BigDecimal(json).stripTrailingZeros());
      case "boolean" -> key.append('d').append(json.charAt(0));
      default -> {
        boolean array = JsonFunctions.isArray(json);
        List<Json.Member> members = Json.members(json);
        key.append(array ? 'e' : 'f').append(1_000_000_000L + members.size());
        for (Json.Member member : members) {
          appendText(key, member.key());
          append(key, member.json());
        }
      }
    }
  }

  private static void appendText(StringBuilder key, String text) {
    key.append(text.replace("\2", "\2\3").replace("\1", "\2\2")).append(END);
  }

  /** The sign, the exponent and the digits; for a negative number, their complements. */
  private static void appendNumber(StringBuilder key, BigDecimal number) {
    int sign = number.signum();
    key.append(sign + 1).append(EXPONENT_BIAS + sign * (number.precision() - number.scale()));
    for (char digit : number.unscaledValue().abs().toString().toCharArray()) {
      key.append(sign < 0 ? (char) ('9' - digit + '0') : digit);
    }
    key.append(sign < 0 ? '~' : END);
  }
}
