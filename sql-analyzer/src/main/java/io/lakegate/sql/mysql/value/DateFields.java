package io.lakegate.sql.mysql.value;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The numbers at the start of a text, as MySQL takes them for a date and a time.
 *
 * @param digits those of the year, the month and so on up to the second, as far as they are there
 */
record DateFields(List<String> digits, @Nullable String fraction, @Nullable String offset) {
  private static final int DAY = 3;
  private static final int SECOND = 6;
  private static final Pattern PACKED = Pattern.compile("([\\dT]*+)(\\.|\\z)");
  private static final Pattern ANY_WIDTH = Pattern.compile("\\d+");
  private static final Pattern LONG_YEAR = Pattern.compile("\\d{1,4}");
  private static final Pattern TWO_DIGITS = Pattern.compile("\\d\\d?");
  private static final Pattern DELIMITER = Pattern.compile("\\p{Punct}*+");
  private static final Pattern AFTER_DAY = Pattern.compile("T|[\\p{Punct}\\s]*+");
  private static final Pattern AFTER_SECOND = Pattern.compile("(?:\\.(\\d*))?([-+]\\d\\d:\\d\\d)?");

  /** Null if it has no whole date, or a blank anywhere but after the day or the second. */
  static @Nullable DateFields of(String written) {
    String text = written.stripLeading();
    Matcher part = PACKED.matcher(text);
    boolean packed = part.lookingAt();
    int length = packed ? part.end(1) : 0;
    Pattern field =
        !packed ? ANY_WIDTH : length == 4 || length == 8 || length >= 14 ? LONG_YEAR : TWO_DIGITS;
    List<String> digits = new ArrayList<>();
    for (int at = 0; finds(part, field, at); at = part.end()) {
      digits.add(part.group());
      field = packed ? TWO_DIGITS : ANY_WIDTH;
      if (digits.size() == SECOND) {
        finds(part, AFTER_SECOND, part.end());
        return new DateFields(digits, part.group(1), part.group(2));
      }
      finds(part, digits.size() == DAY ? AFTER_DAY : DELIMITER, part.end());
      if (part.end() < text.length() && Character.isWhitespace(text.charAt(part.end()))) {
        return null;
      }
    }
    return digits.size() < DAY ? null : new DateFields(digits, null, null);
  }

  private static boolean finds(Matcher part, Pattern pattern, int at) {
    return part.usePattern(pattern).region(at, part.regionEnd()).lookingAt();
  }

  /** 0 for one that is missing, and -1 for one that is too long for any field. */
  int get(int index) {
    String number = index < digits.size() ? digits.get(index) : "0";
    return number.matches("0*+\\d{0,4}") ? Integer.parseInt(number) : -1;
  }

  boolean hasClock() {
    return digits.size() > DAY;
  }
}
