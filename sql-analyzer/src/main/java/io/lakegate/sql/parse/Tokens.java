package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.EOF;

import io.lakegate.api.error.GatewayException;
import java.util.List;

/** A place in the tokens of one statement, the last of which marks its end. */
abstract class Tokens {
  final String sql;
  final List<Lexeme> tokens;
  int at;

  Tokens(String sql, List<Lexeme> tokens) {
    this.sql = sql;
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
    return Cursor.errorNear("syntax error", peek(0).written(), peek(0).beginColumn);
  }
}
