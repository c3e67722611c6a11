package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.generated.CommonConstants.EOF;
import static io.lakegate.sql.parse.generated.CommonConstants.QUOTED_IDENTIFIER;
import static io.lakegate.sql.parse.generated.CommonConstants.STRING_CONSTANT;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Walks the tokens of one statement, for the statements that only wrap others. */
final class TokenReader {
  private final List<Lexeme> tokens;
  private int at;

  /** The last token marks the end. */
  TokenReader(List<Lexeme> tokens) {
    this.tokens = tokens;
  }

  Lexeme peek(int ahead) {
    return tokens.get(Math.min(at + ahead, tokens.size() - 1));
  }

  boolean atEnd() {
    return peek(0).kind == EOF;
  }

  Lexeme next() {
    if (atEnd()) {
      throw syntaxError();
    }
    return tokens.get(at++);
  }

  GatewayException syntaxError() {
    return peek(0).syntaxError();
  }

  /** Whether a word or a symbol comes next, with no quotes around it. */
  boolean is(String word) {
    return peek(0).word().equals(word);
  }

  boolean skip(String word) {
    boolean there = is(word);
    at += there ? 1 : 0;
    return there;
  }

  /** Skips whichever of the words comes next, and returns it; empty if none does. */
  String skipAny(String... words) {
    return Stream.of(words).filter(this::skip).findFirst().orElse("");
  }

  void expect(String word) {
    if (!skip(word)) {
      throw syntaxError();
    }
  }

  void expectEnd() {
    if (!atEnd()) {
      throw syntaxError();
    }
  }

  String name() {
    Lexeme token = peek(0);
    boolean word =
        !atEnd() && Cursor.isLetter(token.written().charAt(0)) && token.kind != STRING_CONSTANT;
    if (token.kind != QUOTED_IDENTIFIER && (!word || SqlParser.isReserved(token.image))) {
      throw syntaxError();
    }
    return next().image;
  }

  /** The rest of the statement's tokens, and one for their end. */
  List<Lexeme> rest() {
    List<Lexeme> rest = tokens.subList(at, tokens.size());
    at = tokens.size() - 1;
    return rest;
  }

  /** The tokens up to the first stop that is outside brackets, and one for their end. */
  List<Lexeme> until(String... stops) {
    int start = at;
    int depth = 0;
    while (at == start || depth > 0 || Stream.of(stops).noneMatch(this::is)) {
      depth += peek(0).depthChange();
      if (depth < 0) {
        throw syntaxError();
      }
      next();
    }
    List<Lexeme> part = new ArrayList<>(tokens.subList(start, at));
    Lexeme end = peek(0).asEnd();
    part.get(part.size() - 1).next = end;
    part.add(end);
    return part;
  }

  /** The text of each item of a list in parentheses; none if no list comes next. */
  List<String> items() {
    List<String> items = new ArrayList<>();
    if (skip("(")) {
      do {
        items.add(Lexeme.text(until(",", ")")));
      } while (skip(","));
      expect(")");
    }
    return items;
  }

  /** Parses part of the statement as one of its own, which must be of an allowed kind. */
  ParsedSql statement(List<Lexeme> part, Predicate<Command> allowed) {
    ParsedSql parsed = SqlParser.statement(part);
    if (!allowed.test(parsed.command())) {
      throw part.get(0).syntaxError();
    }
    return parsed;
  }

  /** The value of an option that is on or off. */
  static boolean flag(String option, String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true", "on", "1" -> true;
      case "false", "off", "0" -> false;
      default ->
          throw new GatewayException(ErrorCode.SYNTAX_ERROR, option + " requires a Boolean value");
    };
  }

  /** Parses a query that stands for part of the statement, and is built from that part's text. */
  static ParsedSql query(String text) {
    return SqlParser.statement(new PostgresLexer(text).nextStatement());
  }
}
