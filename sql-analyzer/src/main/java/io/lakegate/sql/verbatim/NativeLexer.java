package io.lakegate.sql.verbatim;

import io.lakegate.api.engine.EngineDialect;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Cuts Trino's or Snowflake's SQL into words, strings and signs, by that engine's rules. */
final class NativeLexer {
  enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    SIGN,
    /** From here on, it is not certain how the engine reads the text. */
    UNCLEAR
  }

  /** The text is without its quotes. */
  record Token(Kind kind, String text) {
    static final Token END = new Token(Kind.SIGN, "");

    boolean is(String wordOrSign) {
      return (kind == Kind.WORD || kind == Kind.SIGN) && text.equalsIgnoreCase(wordOrSign);
    }

    /** In upper case; empty for all else. */
    String word() {
      return kind == Kind.WORD ? text.toUpperCase(Locale.ROOT) : "";
    }
  }

  private static final Token UNCLEAR = new Token(Kind.UNCLEAR, "");

  private final String sql;
  private final boolean snowflake;
  private int at;

  NativeLexer(String sql, EngineDialect dialect) {
    this.sql = sql;
    this.snowflake = dialect == EngineDialect.SNOWFLAKE;
  }

  /** {@link Token#END} from the end on. */
  Token next() {
    while (at < sql.length()) {
      char first = sql.charAt(at);
      if (Character.isWhitespace(first)) {
        at++;
      } else if (takes("--") || (snowflake && takes("//"))) {
        if (!skipLine()) {
          return unclear();
        }
      } else if (takes("/*")) {
        String comment = upTo("*/");
        if (comment == null || (snowflake && comment.contains("/*"))) {
          return unclear();
        }
      } else {
        return token(first);
      }
    }
    return Token.END;
  }

  String rest() {
    return sql.substring(at);
  }

  /** Trino ends a line at a carriage return too. Snowflake does not say whether it does. */
  private boolean skipLine() {
    while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
      at++;
    }
    return !snowflake || !sql.startsWith("\r", at) || sql.startsWith("\r\n", at);
  }

  private Token token(char first) {
    if (first == '\'' || first == '"' || first == '`') {
      return quoted(first);
    } else if (snowflake && takes("$$")) {
      String text = upTo("$$");
      return text == null ? unclear() : new Token(Kind.STRING, text);
    } else if (snowflake && takes("->>")) {
      // The pipe operator chains statements of any kind.
      return new Token(Kind.SIGN, ";");
    }
    int start = at++;
    if (!isInWord(first)) {
      return new Token(Kind.SIGN, String.valueOf(first));
    }
    while (at < sql.length() && (isInWord(sql.charAt(at)) || sql.charAt(at) == '$')) {
      at++;
    }
    return new Token(Kind.WORD, sql.substring(start, at));
  }

  private static boolean isInWord(char c) {
    return c == '_' || Character.isLetterOrDigit(c);
  }

  /** A backslash stays in the text, with what it escapes. */
  private Token quoted(char quote) {
    StringBuilder text = new StringBuilder();
    for (at++; at < sql.length(); ) {
      char each = sql.charAt(at++);
      if (each == quote && !takes(String.valueOf(quote))) {
        return new Token(quote == '\'' ? Kind.STRING : Kind.QUOTED_NAME, text.toString());
      }
      text.append(each);
      if (each == '\\' && snowflake && quote == '\'' && at < sql.length()) {
        text.append(sql.charAt(at++));
      }
    }
    return unclear();
  }

  private boolean takes(String text) {
    boolean found = sql.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }

  private @Nullable String upTo(String end) {
    int found = sql.indexOf(end, at);
    if (found < 0) {
      return null;
    }
    String text = sql.substring(at, found);
    at = found + end.length();
    return text;
  }

  private Token unclear() {
    at = sql.length();
    return UNCLEAR;
  }
}
