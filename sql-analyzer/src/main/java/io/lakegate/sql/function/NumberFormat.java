package io.lakegate.sql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.Errors;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code to_char} and {@code to_number} for numbers, with the fields 9, 0, point, comma, S and FM.
 */
final class NumberFormat {
  private static final String TEXT = "((?:[$%\\s]|\"[^\"]*\"){0,100})";
  private static final Pattern FORMAT =
      Pattern.compile("(?i)(?:fm)?" + TEXT + "(?:fm)?(s?)([90,g]*)([.d][90]*)?" + TEXT + "(?:fm)?");

  private NumberFormat() {}

  private static Matcher parts(String format) {
    Matcher parts = FORMAT.matcher(format);
    if (!parts.matches()) {
      throw Errors.unsupported("the number format \"" + format + "\" is not supported")
          .withHint(
              "Use 9, 0, a point, commas, a leading S, FM, and $, % or quoted text around them.");
    }
    return parts;
  }

  static String format(BigDecimal value, String format) {
    Matcher parts = parts(format);
    boolean fill = !format.replaceAll("\"[^\"]*\"", "").toUpperCase(Locale.ROOT).contains("FM");
    String wholeMask = parts.group(3).replaceAll("[gG]", ",");
    String fractionMask = parts.group(4) == null ? "" : "." + parts.group(4).substring(1);
    BigDecimal rounded =
        value.setScale(Math.max(0, fractionMask.length() - 1), RoundingMode.HALF_UP);
    String digits = rounded.abs().toPlainString();
    int point = digits.contains(".") ? digits.indexOf('.') : digits.length();
    String whole = digits.startsWith("0.") ? "" : digits.substring(0, point);
    String fraction =
        fractionMask.isEmpty() ? "" : "." + digits.substring(Math.min(point + 1, digits.length()));
    String shown;
    if (whole.length() > wholeMask.replace(",", "").length()) {
      shown = (wholeMask + fractionMask).replaceAll("[90]", "#").replaceFirst("^,", "");
    } else {
      String kept = fill ? fraction : withoutOptionalZeros(fraction, fractionMask);
      shown = grouped(whole.isEmpty() && kept.equals(".") ? "0" : whole, wholeMask) + kept;
    }
    String sign = rounded.signum() < 0 ? "-" : !parts.group(2).isEmpty() ? "+" : fill ? " " : "";
    String padding =
        fill
            ? " ".repeat(Math.max(0, wholeMask.length() + fractionMask.length() - shown.length()))
            : "";
    return (parts.group(1) + padding + sign + shown + parts.group(5)).replace("\"", "");
  }

  private static String withoutOptionalZeros(String fraction, String mask) {
    int end = fraction.length();
    while (end > mask.lastIndexOf('0') + 1 && fraction.charAt(end - 1) == '0') {
      end--;
    }
    return fraction.substring(0, end);
  }

  /** Lays digits into the mask from the right, with zeros back to the mask's first 0. */
  private static String grouped(String digits, String mask) {
    StringBuilder out = new StringBuilder();
    int firstZero = mask.contains("0") ? mask.indexOf('0') : mask.length();
    int left = digits.length();
    for (int i = mask.length() - 1; i >= 0 && (left > 0 || i >= firstZero); i--) {
      out.append(mask.charAt(i) == ',' ? ',' : left > 0 ? digits.charAt(--left) : '0');
    }
    return out.reverse().toString();
  }

  /** Takes only text that fits the format whole; PostgreSQL would drop digits from other text. */
  static BigDecimal parse(String text, String format) {
    Matcher mask = parts(format);
    String bare = text.replaceAll("[$%\\s]", "");
    int places = mask.group(4) == null ? 0 : mask.group(4).length() - 1;
    String whole = mask.group(3).matches(".*[,gG].*") ? "[\\d,]" : "\\d";
    if (!bare.matches(
            "[+-]?"
                + whole
                + "{0,"
                + mask.group(3).length()
                + "}"
                + (places == 0 ? "" : "(\\.\\d{0," + places + "})?"))
        || !bare.matches(".*\\d.*")) {
      throw new GatewayException(
          ErrorCode.INVALID_TEXT_REPRESENTATION,
          "\"" + text + "\" does not fit the number format \"" + format + "\"");
    }
    return new BigDecimal(bare.replace(",", ""));
  }
}
