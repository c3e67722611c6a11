package io.lakegate.sql.parse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;

/** A place in SQL text, and the start of the token being read. */
public final class Cursor {
  private final String text;
  private int offset;
  private int markedOffset;
  private int markedPosition = 1;

  Cursor(String text) {
    this.text = text;
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  public static boolean isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c >= 0x80;
  }

  public static boolean isBlank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  public boolean atEnd() {
    return offset >= text.length();
  }

  public int offset() {
    return offset;
  }

  /** The character so far ahead, or NUL past the end. */
  public char peek(int ahead) {
    return offset + ahead < text.length() ? text.charAt(offset + ahead) : '\0';
  }

  public String peekText(int length) {
    return text.substring(offset, Math.min(text.length(), offset + length));
  }

  /** How far ahead the text next occurs, or -1. */
  public int distanceTo(String wanted) {
    int found = text.indexOf(wanted, offset);
    return found < 0 ? -1 : found - offset;
  }

  public void advance(int count) {
    offset = Math.min(text.length(), offset + count);
  }

  public boolean skip(String expected) {
    boolean there = text.startsWith(expected, offset);
    advance(there ? expected.length() : 0);
    return there;
  }

  public void skipDigits() {
    while (isDigit(peek(0))) {
      offset++;
    }
  }

  boolean startsComment(int ahead) {
    return text.startsWith("--", offset + ahead) || text.startsWith("/*", offset + ahead);
  }

  void skipBlanksAndComments() {
    while (isBlank(peek(0)) || startsComment(0)) {
      if (skip("--")) {
        while (!atEnd() && peek(0) != '\n' && peek(0) != '\r') {
          offset++;
        }
      } else if (peek(0) == '/') {
        skipBlockComment();
      } else {
        offset++;
      }
    }
  }

  private void skipBlockComment() {
    mark();
    int depth = 0;
    do {
      if (atEnd()) {
        throw error("unterminated /* comment");
      } else if (skip("/*")) {
        depth++;
      } else if (skip("*/")) {
        depth--;
      } else {
        offset++;
      }
    } while (depth > 0);
  }

  /** Reads from one quote to the next; a doubled quote stands for itself. */
  public String quoted(char quote, String what) {
    StringBuilder value = new StringBuilder();
    while (true) {
      int end = text.indexOf(quote, offset + 1);
      if (end < 0) {
        offset = text.length();
        throw error("unterminated " + what);
      }
      value.append(text, offset + 1, end);
      offset = end + 1;
      if (peek(0) != quote) {
        return value.toString();
      }
      value.append(quote);
    }
  }

  public void mark() {
    markedPosition += text.codePointCount(markedOffset, offset);
    markedOffset = offset;
  }

  public String marked() {
    return text.substring(markedOffset, offset);
  }

  public int markedOffset() {
    return markedOffset;
  }

  int markedPosition() {
    return markedPosition;
  }

  public GatewayException error(String what) {
    return errorNear(what, marked(), markedPosition);
  }

  static GatewayException errorNear(String what, String token, int position) {
    String shown = token.length() > 80 ? token.substring(0, 80) + "..." : token;
    String place = token.isEmpty() ? " at end of input" : " at or near \"" + shown + "\"";
    return new GatewayException(ErrorCode.SYNTAX_ERROR, what + place).at(position);
  }
}
