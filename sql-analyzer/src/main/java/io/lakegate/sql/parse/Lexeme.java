package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.generated.CommonConstants.BYTES_CONSTANT;
import static io.lakegate.sql.parse.generated.CommonConstants.EOF;
import static io.lakegate.sql.parse.generated.CommonConstants.LBRACKET;
import static io.lakegate.sql.parse.generated.CommonConstants.LPAREN;
import static io.lakegate.sql.parse.generated.CommonConstants.NUMBER_CONSTANT;
import static io.lakegate.sql.parse.generated.CommonConstants.PARAMETER_MARKER;
import static io.lakegate.sql.parse.generated.CommonConstants.QUOTED_IDENTIFIER;
import static io.lakegate.sql.parse.generated.CommonConstants.RBRACKET;
import static io.lakegate.sql.parse.generated.CommonConstants.RPAREN;
import static io.lakegate.sql.parse.generated.CommonConstants.STRING_CONSTANT;
import static io.lakegate.sql.parse.generated.CommonConstants.VARIABLE;

import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.parse.generated.Token;
import java.util.List;

/**
 * A token. Its image is its value: a word in lower case, a string without its quotes, bytes in
 * hexadecimal. The end of a statement is followed by itself, so that looking ahead is always safe.
 */
public final class Lexeme extends Token {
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
    if (kind == EOF) {
      next = this;
    }
  }

  /** The client's text from one token through another. */
  public static String text(Token first, Token last) {
    return ((Lexeme) first).source.substring(((Lexeme) first).start, ((Lexeme) last).end);
  }

  /** The client's text of tokens, the last of which marks their end. */
  static String text(List<Lexeme> tokens) {
    return text(tokens.get(0), tokens.get(tokens.size() - 2));
  }

  /** The token as the client wrote it. */
  String written() {
    return source.substring(start, end);
  }

  /** The word or symbol; empty for a constant, a variable, or a name in quotes. */
  String word() {
    return isConstant() || kind == QUOTED_IDENTIFIER || kind == VARIABLE ? "" : image;
  }

  boolean isConstant() {
    return switch (kind) {
      case NUMBER_CONSTANT, STRING_CONSTANT, BYTES_CONSTANT, PARAMETER_MARKER -> true;
      default -> false;
    };
  }

  /** 1 if the token opens a parenthesis or a bracket, -1 if it closes one, or else 0. */
  public int depthChange() {
    return switch (kind) {
      case LPAREN, LBRACKET -> 1;
      case RPAREN, RBRACKET -> -1;
      default -> 0;
    };
  }

  /** An end of statement in this token's place. */
  Lexeme asEnd() {
    return new Lexeme(EOF, "", source, start, end, beginColumn);
  }

  GatewayException syntaxError() {
    return Cursor.errorNear("syntax error", written(), beginColumn);
  }
}
