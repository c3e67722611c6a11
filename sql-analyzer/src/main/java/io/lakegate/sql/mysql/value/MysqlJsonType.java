package io.lakegate.sql.mysql.value;

import io.lakegate.sql.value.Json;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The type of a JSON value. MySQL has more than JSON's text tells apart, so within a statement such
 * a value is marked by a needless way of writing it: a number has an exponent of zeros, and a date
 * or a time starts with escapes. Their count gives the type. No mark is shown or stored.
 */
public enum MysqlJsonType {
  NULL(0),
  DOUBLE(1),
  DECIMAL(1),
  UNSIGNED_INTEGER(1),
  INTEGER(1),
  STRING(2),
  OBJECT(3),
  ARRAY(4),
  BOOLEAN(5),
  DATE(6),
  TIME(7),
  DATETIME(8),
  TIMESTAMP(8);

  /** Found in every document that has a mark, and in few others. Also valid in RE2 and Joni. */
  public static final String MARK = "\\dE0+([\\],}]|$)|\"\\\\u00[23]";

  private static final Pattern ANY_MARK = Pattern.compile(MARK);
  private static final Pattern MARKED_NUMBER = Pattern.compile("(.*)E(0{1,3})");
  private static final Pattern MARKED_STRING = Pattern.compile("\"((?:\\\\u00[23].){1,4})");
  private static final List<MysqlJsonType> BY_ZEROS = List.of(DECIMAL, UNSIGNED_INTEGER, INTEGER);
  private static final List<MysqlJsonType> BY_ESCAPES = List.of(DATE, TIME, DATETIME, TIMESTAMP);
  private static final int ESCAPE_LENGTH = 6;

  private final int rank;

  MysqlJsonType(int rank) {
    this.rank = rank;
  }

  public static MysqlJsonType of(String json) {
    String plain = Json.typeOf(json);
    if (plain.equals("number")) {
      Matcher mark = MARKED_NUMBER.matcher(json);
      return mark.matches()
          ? BY_ZEROS.get(mark.group(2).length() - 1)
          : !json.matches("-?\\d+")
              ? DOUBLE
              : json.startsWith("-") || new BigInteger(json).bitLength() <= Integer.SIZE
                  ? INTEGER
                  : UNSIGNED_INTEGER;
    }
    Matcher mark = MARKED_STRING.matcher(json);
    return mark.lookingAt()
        ? BY_ESCAPES.get(mark.group(1).length() / ESCAPE_LENGTH - 1)
        : valueOf(plain.toUpperCase(Locale.ROOT));
  }

  /** Values of different ranks compare by those. */
  int rank() {
    return rank;
  }

  public boolean isTemporal() {
    return rank >= DATE.rank;
  }

  /** A number, a date or a time of this type, from its text. */
  public String marked(String text) {
    if (!isTemporal()) {
      return this != DECIMAL && of(text) == this
          ? text
          : text + "E" + "0".repeat(BY_ZEROS.indexOf(this) + 1);
    }
    int count = BY_ESCAPES.indexOf(this) + 1;
    StringBuilder json = new StringBuilder("\"");
    text.chars().limit(count).forEach(c -> json.append("\\u00").append(Integer.toHexString(c)));
    return json.append(text, count, text.length()).append('"').toString();
  }

  public static String unmarked(String json) {
    if (!ANY_MARK.matcher(json).find()) {
      return json;
    } else if (MysqlJson.is(json, "object")) {
      Map<String, String> fields = MysqlJson.fields(json);
      fields.replaceAll((key, value) -> unmarked(value));
      return MysqlJson.object(fields);
    } else if (MysqlJson.is(json, "array")) {
      List<String> elements = MysqlJson.elements(json);
      elements.replaceAll(MysqlJsonType::unmarked);
      return MysqlJson.array(elements);
    }
    return MysqlJson.is(json, "string")
        ? Json.quoted(MysqlJson.unquoted(json))
        : MARKED_NUMBER.matcher(json).replaceFirst("$1");
  }
}
