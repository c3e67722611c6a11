package io.lakegate.sql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.Errors;
import java.math.BigDecimal;

/**
 * {@code to_number}: each place of the picture takes one character, and keeps it if it is a digit.
 */
final class NumberScanner {
  private final NumberPicture picture;
  private final int[] text;
  private final StringBuilder digits = new StringBuilder();
  private int sign;
  private int decimals = -1;
  private int at;

  private NumberScanner(String text, NumberPicture picture) {
    this.picture = picture;
    this.text = text.codePoints().toArray();
  }

  static BigDecimal scan(String text, String format) {
    NumberPicture picture = NumberPicture.of(format);
    if (picture.has("RN", "EEEE", "V")) {
      throw Errors.unsupported("RN, EEEE and V are not supported for input");
    }
    NumberScanner scanner = new NumberScanner(text, picture);
    picture.pieces.forEach(scanner::read);
    if (scanner.digits.isEmpty()) {
      throw new GatewayException(
          ErrorCode.INVALID_TEXT_REPRESENTATION,
          Errors.quoted(text) + " does not fit the number format \"" + format + "\"");
    }
    int scale = Math.max(0, scanner.decimals);
    BigDecimal number = new BigDecimal(scanner.digits.toString()).movePointLeft(scale);
    if (number.signum() != 0 && number.precision() - scale > picture.whole) {
      throw new GatewayException(ErrorCode.NUMERIC_OUT_OF_RANGE, "numeric field overflow");
    }
    return scanner.sign == '-' ? number.negate() : number;
  }

  private boolean sees(String any) {
    return at < text.length && any.indexOf(text[at]) >= 0;
  }

  private void read(NumberPicture.Piece piece) {
    switch (piece.field()) {
      case "" -> at += piece.text().codePointCount(0, piece.text().length());
      case "9", "0", "." -> {
        place(!piece.field().equals("."));
        at++;
      }
      case "," -> at += sees(",") && !picture.has("FM") ? 1 : 0;
      case "L" -> skipOther();
      case "TH" -> {
        if (!picture.has(".")) {
          skipOther();
          skipOther();
        }
      }
      case "MI", "PL", "SG" -> {
        if (sees(piece.field().equals("MI") ? "-" : piece.field().equals("PL") ? "+" : "+-")) {
          sign = text[at++];
        } else {
          skipOther();
        }
      }
      default -> {}
    }
  }

  private void skipOther() {
    at += sees("0123456789.,+-") ? 0 : 1;
  }

  private void place(boolean ofDigit) {
    at += sees(" ") ? 1 : 0;
    if (sign == 0 && ofDigit && digits.isEmpty() && sees(picture.has("PR") ? "+-<" : "+-")) {
      sign = text[at++] == '+' ? '+' : '-';
    }
    boolean read = true;
    if (sees("0123456789")) {
      if (decimals == picture.decimals) {
        return;
      }
      digits.appendCodePoint(text[at]);
      decimals += decimals < 0 ? 0 : 1;
    } else if (picture.has(".") && decimals < 0 && sees(".")) {
      decimals = 0;
    } else {
      read = false;
    }
    if (sign != 0 || digits.isEmpty()) {
      return;
    }
    if (picture.has("S") && read && at + 1 < text.length && "+-".indexOf(text[at + 1]) >= 0) {
      sign = text[++at];
    } else if (!read && picture.has("MI", "PL", "SG") && sees("+-")) {
      sign = text[at];
    }
  }
}
