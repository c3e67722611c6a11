package io.lakegate.sql.mysql.value;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** JSON in MySQL's normal form, which is that of {@code jsonb} but for its numbers. */
public final class MysqlJson {
  private static final int MAX_DEPTH = 100;

  private MysqlJson() {}

  /** Checks a client's text, and gives its normal form. A number with a fraction is a double. */
  public static String parse(String text) {
    try {
      return normal(Json.validated(text).strip(), 0);
    } catch (GatewayException invalid) {
      throw new GatewayException(
          ErrorCode.INVALID_JSON_TEXT, "Invalid JSON text: " + Errors.quoted(text), invalid);
    }
  }

  private static String normal(String json, int depth) {
    if (depth > MAX_DEPTH) {
      throw Errors.invalidArgument("JSON is nested at most " + MAX_DEPTH + " levels deep");
    }
    return switch (Json.typeOf(json)) {
      case "object" -> {
        Map<String, String> members = fields(json);
        members.replaceAll((key, value) -> normal(value, depth + 1));
        yield object(members);
      }
      case "array" ->
          array(elements(json).stream().map(element -> normal(element, depth + 1)).toList());
      case "string" -> Json.quoted(requireNonNull(Json.asText(json)));
      case "number" ->
          json.matches("-?\\d{1,20}")
                  && new BigInteger(json).bitLength() < Long.SIZE + (json.startsWith("-") ? 0 : 1)
              ? new BigInteger(json).toString()
              : number(Double.parseDouble(json));
      default -> json;
    };
  }

  public static String number(double value) {
    if (!Double.isFinite(value)) {
      throw Errors.invalidArgument("JSON has no such number");
    }
    String text = MysqlValues.floatText(value);
    return text.contains(".") || text.contains("e") ? text : text + ".0";
  }

  public static boolean is(String json, String type) {
    return Json.typeOf(json).equals(type);
  }

  /** An object's members in key order, to be changed at will; none for any other value. */
  public static Map<String, String> fields(String json) {
    Map<String, String> fields = new TreeMap<>(Json.KEY_ORDER);
    if (is(json, "object")) {
      Json.members(json).forEach(member -> fields.put(member.key(), member.json()));
    }
    return fields;
  }

  /** An array's elements, to be changed at will. Any other value counts as an array of itself. */
  public static List<String> elements(String json) {
    return new ArrayList<>(
        is(json, "array")
            ? Json.members(json).stream().map(Json.Member::json).toList()
            : List.of(json));
  }

  /** The fields are in key order, as from {@link #fields}. */
  public static String object(Map<String, String> fields) {
    return fields.entrySet().stream()
        .map(field -> Json.quoted(field.getKey()) + ": " + field.getValue())
        .collect(joining(", ", "{", "}"));
  }

  public static String array(Collection<String> elements) {
    return "[" + String.join(", ", elements) + "]";
  }

  /** A string without its quotes, and any other value as it stands. */
  public static String unquoted(String json) {
    return is(json, "string") ? requireNonNull(Json.asText(json)) : MysqlJsonType.unmarked(json);
  }

  public static boolean equal(String left, String right) {
    return key(left).equals(key(right));
  }

  /**
   * A text that compares as the value does: by its type, and then by its content. None begins
   * another.
   */
  public static String key(String json) {
    MysqlJsonType type = MysqlJsonType.of(json);
    return type.rank()
        + switch (type) {
          case DOUBLE, DECIMAL, INTEGER, UNSIGNED_INTEGER -> numberKey(new BigDecimal(json));
          case TIME ->
              numberKey(
                  BigDecimal.valueOf(
                      requireNonNull(MysqlTimes.duration(unquoted(json), ZoneOffset.UTC))));
          case ARRAY, OBJECT ->
              Json.members(json).stream()
                  .map(member -> "+" + textKey(member.key()) + key(member.json()))
                  .collect(joining("", "", " "));
          default -> textKey(unquoted(json));
        };
  }

  /** {@code ORDER BY} tells arrays and objects apart only by their sizes. */
  public static String sortKey(String json) {
    return is(json, "array") || is(json, "object")
        ? MysqlJsonType.of(json).rank() + numberKey(BigDecimal.valueOf(Json.members(json).size()))
        : key(json);
  }

  private static String textKey(String text) {
    return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + " ";
  }

  /** The sign, the exponent and the digits, which count downwards in a negative number. */
  private static String numberKey(BigDecimal number) {
    BigDecimal value = number.stripTrailingZeros();
    String size =
        (5000 + value.precision() - value.scale()) + value.unscaledValue().abs().toString();
    return switch (value.signum()) {
      case 0 -> "1";
      case 1 -> "2" + size + " ";
      default ->
          size.chars()
              .mapToObj(digit -> String.valueOf('9' - digit))
              .collect(joining("", "0", "~"));
    };
  }

  public static boolean contains(String outer, String inner) {
    if (is(outer, "array")) {
      List<String> offered = elements(outer);
      return elements(inner).stream()
          .allMatch(wanted -> offered.stream().anyMatch(each -> contains(each, wanted)));
    } else if (is(outer, "object") && is(inner, "object")) {
      Map<String, String> offered = fields(outer);
      return fields(inner).entrySet().stream()
          .allMatch(
              wanted -> {
                String value = offered.get(wanted.getKey());
                return value != null && contains(value, wanted.getValue());
              });
    }
    return equal(outer, inner);
  }
}
