package io.lakegate.sql.mysql.value;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.ValueFormatter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How MySQL reads numbers from text, and writes floats as text. */
public final class MysqlValues {
  /** The number at the start of a text, as its first group. Also valid in RE2 and Joni. */
  public static final String NUMBER =
      "^[ \\t\\n]*([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?)";

  public static final String INTEGER = "^[ \\t\\n]*([-+]?\\d+)";

  private static final int MAX_EXACT_LENGTH = 200;
  private static final Pattern NUMBER_PATTERN = Pattern.compile(NUMBER);
  private static final Pattern INTEGER_PATTERN = Pattern.compile(INTEGER);

  private MysqlValues() {}

  /** The number that the text starts with; 0 if it starts with none. */
  public static String leadingNumber(String text) {
    return leading(NUMBER_PATTERN, text);
  }

  /** The same, exactly. A number beyond a double's range counts as the nearest within it. */
  public static BigDecimal decimal(String text) {
    String digits = leadingNumber(text);
    return digits.length() > MAX_EXACT_LENGTH || digits.matches(".*[eE][-+]?\\d{3,}")
        ? BigDecimal.valueOf(floating(digits))
        : new BigDecimal(digits);
  }

  public static double floating(String digits) {
    return Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, Double.parseDouble(digits)));
  }

  public static String leadingInteger(String text) {
    return leading(INTEGER_PATTERN, text);
  }

  private static String leading(Pattern pattern, String text) {
    Matcher number = pattern.matcher(text);
    return number.lookingAt() ? number.group(1) : "0";
  }

  /**
   * The fewest digits that give the value back, or six for a real, with an exponent only if far
   * from 1.
   */
  public static String floatText(Number value) {
    double number = value.doubleValue();
    if (number == 0 || !Double.isFinite(number)) {
      return String.valueOf(number).replace(".0", "");
    }
    BigDecimal exact = new BigDecimal(number);
    int precision = value instanceof Float ? 6 : 15;
    while (value instanceof Double
        && exact.round(new MathContext(precision, RoundingMode.HALF_EVEN)).doubleValue()
            != number) {
      precision++;
    }
    BigDecimal digits =
        exact.round(new MathContext(precision, RoundingMode.HALF_EVEN)).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    return exponent >= -15 && (exponent < 15 || digits.scale() > 0)
        ? digits.toPlainString()
        : digits.movePointLeft(exponent).stripTrailingZeros().toPlainString() + "e" + exponent;
  }

  /** A value as {@code CAST(x AS CHAR)} gives it. A fraction of a second has six digits. */
  public static String text(Object value, DataType type, ZoneId zone) {
    if (type.kind().isFloat()) {
      return floatText((Number) value);
    }
    if (value instanceof Instant instant) {
      return text(LocalDateTime.ofInstant(instant, zone), DataType.TIMESTAMP, zone);
    }
    String text = ValueFormatter.format(value, type, zone);
    int point = text.indexOf('.');
    boolean time =
        type.is(TypeKind.TIMESTAMP) || type.is(TypeKind.TIME) || type.is(TypeKind.INTERVAL);
    return time && point >= 0 ? text + "0".repeat(point + 7 - text.length()) : text;
  }

  /** A pattern of {@code LIKE}. Each stretch after a % is matched once, at its first place. */
  public static Pattern like(String pattern, String escape) {
    List<String> stretches = new ArrayList<>(List.of(""));
    for (Iterator<String> characters =
            pattern.codePoints().mapToObj(Character::toString).iterator();
        characters.hasNext(); ) {
      String next = characters.next();
      boolean escaped = next.equals(escape) && characters.hasNext();
      if (next.equals("%") && !escaped) {
        stretches.add("");
      } else {
        int last = stretches.size() - 1;
        stretches.set(
            last,
            stretches.get(last)
                + (next.equals("_") && !escaped
                    ? "."
                    : Pattern.quote(escaped ? characters.next() : next)));
      }
    }
    StringBuilder regex = new StringBuilder(stretches.get(0));
    for (int i = 1; i < stretches.size(); i++) {
      regex.append(
          i < stretches.size() - 1 ? "(?>.*?" + stretches.get(i) + ")" : ".*" + stretches.get(i));
    }
    return Pattern.compile(regex.toString(), Pattern.DOTALL);
  }

  /** For a column or a table, whose values cannot be marked one by one. */
  public static void requireBinaryCollation(String name) {
    if (!name.matches("(?i)binary|utf8\\w*_bin")) {
      throw Errors.unsupported("the collation " + name + " is not supported")
          .withHint(
              "Stored strings compare by their bytes. To ignore case, put COLLATE in the comparison.");
    }
  }
}
