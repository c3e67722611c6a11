package io.lakegate.sql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.Conversions;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** {@code to_char} for a number: lays its digits into the places of a picture, from the left. */
final class NumberFormat {
  private static final List<String> ROMAN_DIGITS =
      List.of("", "a", "aa", "aaa", "ab", "b", "ba", "baa", "baaa", "ac");
  private static final int ROMAN_WIDTH = 15;

  private final NumberPicture picture;
  private final boolean filled;
  private final boolean negative;
  private final int decimals;
  private final String digits;

  /** The places before the first digit. */
  private final int idle;

  /** With FM, the index of the last digit to show; else -1. */
  private final int lastShown;

  private final StringBuilder out = new StringBuilder();
  private boolean signDue;
  private boolean afterDigit;
  private int place;
  private int next;

  private NumberFormat(NumberPicture picture, String number, int decimals) {
    this.picture = picture;
    this.decimals = decimals;
    filled = !picture.has("FM");
    negative = number.startsWith("-");
    String bare = number.substring(negative ? 1 : 0);
    int whole = picture.whole + picture.shift;
    int length = bare.contains(".") ? bare.indexOf('.') : bare.length();
    digits = length > whole ? "#".repeat(whole) + "." + "#".repeat(decimals) : bare;
    idle = Math.max(0, whole - length);
    signDue = !picture.has("MI", "SG") && (negative || filled || picture.has("S", "PL"));
    lastShown =
        filled || !picture.has(".") || !digits.contains(".")
            ? -1
            : Math.max(
                digits.replaceFirst("0+$", "").length() - 1,
                Math.min(digits.length() - 1, picture.upToLastZero - idle));
  }

  static String format(Object value, String format) {
    NumberPicture picture = NumberPicture.of(format);
    boolean floating = value instanceof Double || value instanceof Float;
    RoundingMode rounding = floating ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
    double rough = ((Number) value).doubleValue();
    if (floating && !Double.isFinite(rough)) {
      return picture.has("EEEE")
          ? " " + "#".repeat(picture.whole) + "." + "#".repeat(picture.decimals + 4)
          : picture.has("RN")
              ? roman(picture, BigDecimal.ZERO)
              : new NumberFormat(picture, Double.toString(rough), picture.decimals).written();
    }
    BigDecimal number =
        floating
            ? new BigDecimal(rough * Math.pow(10, picture.shift))
            : Conversions.decimal(value).movePointRight(picture.shift);
    if (picture.has("RN")) {
      return roman(picture, number.setScale(0, rounding));
    } else if (picture.has("EEEE")) {
      return scientific(number, picture.decimals, floating);
    }
    int decimals = picture.decimals;
    if (floating) {
      int sure = value instanceof Float ? 6 : 15;
      decimals = Math.min(decimals, Math.max(0, sure - number.setScale(0, rounding).precision()));
    }
    BigDecimal rounded = number.setScale(decimals, rounding);
    // A float keeps its sign when it rounds to zero.
    boolean minus = floating ? Math.copySign(1, rough) < 0 : rounded.signum() < 0;
    return new NumberFormat(picture, (minus ? "-" : "") + rounded.abs().toPlainString(), decimals)
        .written();
  }

  /** A numeric's exponent is fixed before its digits are rounded, and a float's after. */
  private static String scientific(BigDecimal exact, int decimals, boolean floating) {
    BigDecimal number =
        floating ? exact.round(new MathContext(decimals + 1, RoundingMode.HALF_EVEN)) : exact;
    int exponent = number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
    BigDecimal digits =
        number.scaleByPowerOfTen(-exponent).setScale(decimals, RoundingMode.HALF_UP);
    return (number.signum() < 0 ? "" : " ") + digits.toPlainString() + "e%+03d".formatted(exponent);
  }

  private static String roman(NumberPicture picture, BigDecimal number) {
    StringBuilder numeral = new StringBuilder();
    if (number.signum() <= 0 || number.compareTo(BigDecimal.valueOf(3999)) > 0) {
      numeral.append("#".repeat(ROMAN_WIDTH));
    } else {
      for (int rest = number.intValue(), unit = 0; rest > 0; rest /= 10, unit += 2) {
        String letters = "IVXLCDM  ".substring(unit);
        numeral.insert(
            0,
            ROMAN_DIGITS
                .get(rest % 10)
                .replace('a', letters.charAt(0))
                .replace('b', letters.charAt(1))
                .replace('c', letters.charAt(2)));
      }
    }
    String padded = " ".repeat(picture.has("FM") ? 0 : ROMAN_WIDTH - numeral.length()) + numeral;
    StringBuilder out = new StringBuilder();
    for (NumberPicture.Piece piece : picture.pieces) {
      out.append(
          switch (piece.field()) {
            case "" -> piece.text();
            case "RN" -> piece.text().equals("rn") ? padded.toLowerCase(Locale.ROOT) : padded;
            case "L" -> " ";
            case ",", "MI", "PL" -> picture.has("FM") ? "" : " ";
            default -> "";
          });
    }
    return out.toString();
  }

  private String written() {
    String blank = filled ? " " : "";
    String sign = negative ? "-" : "+";
    int places =
        picture.whole
            + picture.shift
            + decimals
            + (picture.has(".") ? 1 : 0)
            - (signDue || idle > 0 ? 0 : 1);
    for (NumberPicture.Piece piece : picture.pieces) {
      switch (piece.field()) {
        case "" -> out.append(piece.text());
        case "9", "0", "." -> {
          openSign();
          if (!fillPlace(piece.field().equals("0"))) {
            return out.toString();
          }
          closeSign(places);
        }
        case "," -> out.append(afterDigit ? "," : blank);
        case "L" -> out.append(' ');
        case "MI" -> out.append(negative ? sign : blank);
        case "PL" -> out.append(negative ? blank : sign);
        case "SG" -> out.append(sign);
        case "TH" -> out.append(ordinal(piece.text().equals("TH")));
        default -> {}
      }
    }
    return out.toString();
  }

  private boolean isBracketed() {
    return picture.has("PR") && (negative || filled || picture.has("PL", "MI", "SG"));
  }

  /** The zero of {@code 0.5} is left out, unless the picture has one. */
  private boolean atLoneZero() {
    return picture.firstZero < 0 && next == 0 && digits.startsWith("0") && decimals > 0;
  }

  private boolean showsNoDecimal() {
    return lastShown >= 0 && digits.charAt(lastShown) == '.';
  }

  private void openSign() {
    if (!signDue
        || (place < idle && place != picture.firstZero)
        || (atLoneZero() && !showsNoDecimal())) {
      return;
    }
    signDue = false;
    if (picture.has("S")) {
      out.append(!picture.signLeads() ? "" : negative ? "-" : "+");
    } else if (isBracketed()) {
      out.append(negative ? '<' : ' ');
    } else {
      out.append(negative ? "-" : filled ? " " : "");
    }
  }

  /** False once there are more places than digits, where PostgreSQL's text ends. */
  private boolean fillPlace(boolean zero) {
    afterDigit = false;
    if (place < idle) {
      afterDigit = picture.firstZero >= 0 && picture.firstZero <= place;
      out.append(afterDigit ? "0" : filled ? " " : "");
      return true;
    }
    if (digits.startsWith(".", next)) {
      out.append('.');
    } else if (lastShown < 0 || next <= lastShown || zero) {
      if (next == digits.length()) {
        return false;
      }
      afterDigit = !atLoneZero();
      out.append(
          afterDigit
              ? digits.substring(next, next + 1)
              : filled ? " " : showsNoDecimal() ? "0" : "");
    }
    next = Math.min(next + 1, digits.length());
    return true;
  }

  private void closeSign(int places) {
    if (++place != places || next == lastShown) {
      return;
    }
    if (isBracketed() && !signDue) {
      out.append(negative ? '>' : ' ');
    } else if (picture.has("S") && !picture.signLeads()) {
      out.append(negative ? '-' : '+');
    }
  }

  private String ordinal(boolean capitals) {
    if (negative || digits.startsWith("#") || picture.has(".")) {
      return "";
    }
    if (!digits.matches(".*\\d")) {
      throw new GatewayException(
          ErrorCode.INVALID_TEXT_REPRESENTATION, "\"" + digits + "\" is not a number");
    }
    int last = digits.matches(".*1.") ? 0 : digits.charAt(digits.length() - 1) - '0';
    String ending = List.of("th", "st", "nd", "rd").get(last > 3 ? 0 : last);
    return capitals ? ending.toUpperCase(Locale.ROOT) : ending;
  }
}
