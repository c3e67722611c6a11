package io.lakegate.sql.parse;

import io.lakegate.sql.parse.generated.CommonConstants;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Cuts text into the tokens of a dialect's grammar. Calcite's own lexer cannot: the dialects'
 * strings, comments and operators follow other rules.
 */
public abstract class Lexer {
  protected static final int MAX_PARAMETERS = 65_535;

  protected final String sql;
  protected final Cursor in;
  private int tokenCount;

  protected Lexer(String sql) {
    this.sql = sql;
    this.in = new Cursor(sql);
    in.skip("\uFEFF");
  }

  /** A semicolon gives {@code EOF}, as the end of the text does. */
  protected abstract Lexeme next();

  /** Hands each statement's tokens to a parser. Empty statements are left out. */
  public List<ParsedSql> statements(SqlLimits limits, Function<List<Lexeme>, ParsedSql> parser) {
    List<ParsedSql> statements = new ArrayList<>();
    while (!in.atEnd()) {
      List<Lexeme> tokens = nextStatement();
      limits.checkNesting(tokens);
      if (tokens.size() > 1) {
        statements.add(parser.apply(tokens));
      }
    }
    return statements;
  }

  /** The linked tokens up to the next semicolon, and then one for the end. */
  public List<Lexeme> nextStatement() {
    List<Lexeme> tokens = new ArrayList<>();
    Lexeme token;
    do {
      SqlLimits.checkTokens(++tokenCount);
      token = next();
      if (!tokens.isEmpty()) {
        tokens.get(tokens.size() - 1).next = token;
      }
      tokens.add(token);
    } while (token.kind != CommonConstants.EOF);
    return tokens;
  }

  /** The token that runs from the cursor's mark. */
  protected Lexeme token(int kind, String value) {
    return new Lexeme(kind, value, sql, in.markedOffset(), in.offset(), in.markedPosition());
  }

  protected void checkName(int length) {
    SqlLimits.checkName(length, in);
  }

  /** Whether there was one to skip. */
  protected boolean skipExponent() {
    int sign = in.peek(1) == '+' || in.peek(1) == '-' ? 1 : 0;
    boolean there = (in.peek(0) == 'e' || in.peek(0) == 'E') && Cursor.isDigit(in.peek(1 + sign));
    if (there) {
      in.advance(1 + sign);
      in.skipDigits();
    }
    return there;
  }
}
