package io.lakegate.sql.parse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Reads the three kinds of string: {@code 'plain'}, {@code E'escaped'} and {@code $tag$raw$tag$}.
 */
final class StringConstants {
  private StringConstants() {}

  static boolean startsAt(Cursor in) {
    return in.peek(0) == '\''
        || ("eEnN".indexOf(in.peek(0)) >= 0 && in.peek(1) == '\'')
        || dollarTagLength(in) > 0;
  }

  static String read(Cursor in) {
    if (in.peek(0) == '$') {
      return dollarQuoted(in);
    }
    boolean escapes = in.peek(0) == 'e' || in.peek(0) == 'E';
    in.advance(in.peek(0) == '\'' ? 0 : 1);
    StringBuilder value = new StringBuilder();
    do {
      value.append(escapes ? escaped(in) : in.quoted('\'', "quoted string"));
    } while (skipToContinuation(in));
    return value.toString();
  }

  /** Two strings with only a line break between them are one. */
  private static boolean skipToContinuation(Cursor in) {
    int ahead = 0;
    boolean lineBreak = false;
    while (Cursor.isBlank(in.peek(ahead))) {
      lineBreak |= in.peek(ahead++) == '\n';
    }
    boolean continues = lineBreak && in.peek(ahead) == '\'';
    in.advance(continues ? ahead : 0);
    return continues;
  }

  private static int dollarTagLength(Cursor in) {
    if (in.peek(0) != '$' || Cursor.isDigit(in.peek(1))) {
      return 0;
    }
    int length = 1;
    while (Cursor.isLetter(in.peek(length)) || Cursor.isDigit(in.peek(length))) {
      length++;
    }
    return in.peek(length) == '$' ? length + 1 : 0;
  }

  private static String dollarQuoted(Cursor in) {
    String tag = in.peekText(dollarTagLength(in));
    in.advance(tag.length());
    int length = in.distanceTo(tag);
    if (length < 0) {
      throw in.error("unterminated dollar-quoted string");
    }
    String value = in.peekText(length);
    in.advance(length + tag.length());
    return value;
  }

  /** Octal and hexadecimal escapes give bytes, so the string is gathered as UTF-8. */
  private static String escaped(Cursor in) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    StringBuilder pending = new StringBuilder();
    in.advance(1);
    while (in.peek(0) != '\'' || in.peek(1) == '\'') {
      if (in.atEnd()) {
        throw in.error("unterminated quoted string");
      }
      char c = in.peek(0);
      in.advance(c == '\'' ? 2 : 1);
      int octet = c == '\\' ? byteEscape(in) : -1;
      if (octet >= 0) {
        bytes.writeBytes(encoded(pending, in));
        bytes.write(octet);
        pending.setLength(0);
      } else {
        pending.appendCodePoint(c == '\\' ? characterEscape(in) : c);
      }
    }
    in.advance(1);
    bytes.writeBytes(encoded(pending, in));
    return decode(bytes.toByteArray(), in);
  }

  private static byte[] encoded(StringBuilder text, Cursor in) {
    if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw in.error("invalid Unicode surrogate pair");
    }
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }

  private static int byteEscape(Cursor in) {
    if (in.peek(0) == 'x' && Character.digit(in.peek(1), 16) >= 0) {
      in.advance(1);
      return digits(in, 16, 2);
    }
    return in.peek(0) >= '0' && in.peek(0) <= '7' ? digits(in, 8, 3) & 0xff : -1;
  }

  private static int characterEscape(Cursor in) {
    char c = in.peek(0);
    in.advance(1);
    if (c == 'u' || c == 'U') {
      int length = c == 'u' ? 4 : 8;
      int end = in.offset() + length;
      int codePoint = digits(in, 16, length);
      if (in.offset() != end || !Character.isValidCodePoint(codePoint) || codePoint == 0) {
        throw in.error("invalid Unicode escape");
      }
      return codePoint;
    }
    int control = "bfnrt".indexOf(c);
    return control < 0 ? c : "\b\f\n\r\t".charAt(control);
  }

  private static int digits(Cursor in, int radix, int most) {
    int value = 0;
    for (int i = 0; i < most && Character.digit(in.peek(0), radix) >= 0; i++) {
      value = value * radix + Character.digit(in.peek(0), radix);
      in.advance(1);
    }
    return value;
  }

  private static String decode(byte[] bytes, Cursor in) {
    String value = new String(bytes, StandardCharsets.UTF_8);
    if (value.indexOf('\0') >= 0 || !Arrays.equals(value.getBytes(StandardCharsets.UTF_8), bytes)) {
      throw new GatewayException(
              ErrorCode.CHARACTER_NOT_IN_REPERTOIRE, "invalid byte sequence for encoding \"UTF8\"")
          .at(in.markedPosition());
    }
    return value;
  }
}
