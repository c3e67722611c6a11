package io.lakegate.sql.parse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.List;

/**
 * How much SQL is taken, in any dialect. Both are checked before any parsing.
 *
 * @param length of a script, in UTF-16 units
 * @param nesting levels of parentheses and brackets
 */
public record SqlLimits(int length, int nesting) {
  /** The most that the analyzer can bear. */
  public static final SqlLimits HIGHEST = new SqlLimits(32 << 20, 500);

  /** A token costs some hundred bytes of heap on its way to an engine. */
  private static final long MAX_TOKENS =
      Math.min(4_000_000, Runtime.getRuntime().maxMemory() / 1024);

  private static final int MAX_NAME_LENGTH = 1024;

  /**
   * Parsing these takes DuckDB about a gigabyte, and they are past other engines' limits on text.
   */
  private static final int MAX_EXPRESSIONS = 100_000;

  public static void checkExpressions(int count) {
    if (count > MAX_EXPRESSIONS) {
      throw new GatewayException(
              ErrorCode.STATEMENT_TOO_COMPLEX,
              "the statement has more than " + MAX_EXPRESSIONS + " expressions")
          .withHint("Split it, or use IN lists and VALUES of plain constants, which do not count.");
    }
  }

  /** For the name that starts at the cursor's mark. */
  static void checkName(int length, Cursor in) {
    if (length > MAX_NAME_LENGTH) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED, "a name is longer than " + MAX_NAME_LENGTH + " characters")
          .at(in.markedPosition());
    }
  }

  static void checkTokens(int count) {
    if (count > MAX_TOKENS) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED, "the SQL text has more than " + MAX_TOKENS + " tokens")
          .withHint("Send it as several smaller statements.");
    }
  }

  public void checkLength(String sql) {
    if (sql.length() > length) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED, "the SQL text is longer than " + length + " characters")
          .withHint("Send it as several smaller statements.");
    }
  }

  void checkNesting(List<Lexeme> tokens) {
    int depth = 0;
    for (Lexeme token : tokens) {
      depth += token.depthChange();
      if (depth > nesting) {
        throw new GatewayException(
                ErrorCode.STATEMENT_TOO_COMPLEX, "the statement is nested too deeply")
            .withHint("Use at most " + nesting + " levels of parentheses.")
            .at(token.beginColumn);
      }
    }
  }
}
