package io.lakegate.sql.parse;

import io.lakegate.sql.parse.generated.Token;

/** A token. Its image is its value: a word in lower case, a string without its quotes. */
final class Lexeme extends Token {
  private final String source;
  private final int start;
  private final int end;

  /** The position counts code points from 1; start and end are offsets into the source. */
  Lexeme(int kind, String value, String source, int start, int end, int position) {
    super(kind, value);
    this.source = source;
    this.start = start;
    this.end = end;
    this.beginColumn = position;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  /** The token as the client wrote it. */
  String written() {
    return source.substring(start, end);
  }

  Lexeme copy() {
    return new Lexeme(kind, image, source, start, end, beginColumn);
  }
}
