package io.lakegate.guard.privacy;

import io.lakegate.api.session.ClientDialect;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes the constants and comments out of SQL that is to be stored. The text need not parse: where
 * the end of a constant is in doubt, all the rest is left out.
 */
final class Constants {
  private static final String STRING = "'[^'\\\\]*+(?:''[^'\\\\]*+)*+'";
  private static final String NUMBER = "\\.?\\d[\\w.]*+";
  private static final String BLOCK_COMMENT = "/\\*(?:[^*/]++|\\*(?!/)|/(?!\\*))*+\\*/";
  private static final String WORD = "[\\p{L}_][\\p{L}\\p{N}_$]*+";

  /** A quoted name is kept only if it looks like one, and not like a misquoted string. */
  private static final Pattern POSTGRES =
      tokens(
          WORD + "|\\$\\d++|\"[\\p{L}_][\\p{L}\\p{N}_$ ]*+\"",
          STRING + "|" + NUMBER + "|\"[^\"]*+\"",
          "--[^\\r\\n]*+");

  private static final Pattern MYSQL =
      tokens(
          WORD + "|`[^`]*+`",
          STRING + "|" + NUMBER + "|\"[^\"\\\\]*+\"",
          "(?:#|--(?=\\s))[^\\n]*+");

  /** Here a backslash is plain, and comments do not nest. */
  private static final Pattern TRINO =
      tokens(
          WORD + "|\"[\\p{L}_][\\p{L}\\p{N}_$ ]*+\"",
          "'[^']*+(?:''[^']*+)*+'|" + NUMBER + "|\"[^\"]*+\"",
          "--[^\\r\\n]*+");

  private Constants() {}

  private static Pattern tokens(String name, String constant, String lineComment) {
    return Pattern.compile(
        "(%s)|(%s)|(%s|%s)|(?s:(?:['\"`$]|/\\*).*+)"
            .formatted(name, constant, lineComment, BLOCK_COMMENT));
  }

  static String blanked(String sql, ClientDialect dialect) {
    Pattern tokens =
        switch (dialect) {
          case POSTGRES, FLIGHT_SQL -> POSTGRES;
          case MYSQL -> MYSQL;
          case TRINO -> TRINO;
        };
    return tokens.matcher(sql).replaceAll(Constants::replacement);
  }

  private static String replacement(MatchResult token) {
    if (token.group(1) != null) {
      return Matcher.quoteReplacement(token.group());
    }
    return token.group(2) != null ? "?" : token.group(3) != null ? " " : "…";
  }
}
