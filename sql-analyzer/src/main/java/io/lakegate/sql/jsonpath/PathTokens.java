package io.lakegate.sql.jsonpath;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words, numbers, strings and symbols of a path, read from left to right. */
final class PathTokens {
  /** It bounds the depth of the parser's recursion, and of a search's. */
  private static final int MAX_TOKENS = 1000;

  private static final String WORD = "[^\\s?%$.\\[\\]{}()|&!=<>@#,*:\\-+/\\\\\"]++";
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\G\\s*+(\\$?\"(?:[^\"\\\\]++|\\\\.)*+\"|\\$?(?![0-9])"
              + WORD
              + "|\\$\\d++|(?:(?:0|[1-9]\\d*+)(?:\\.\\d*+)?|\\.\\d++)(?:[eE][+-]?\\d++)?+(?!\\w)"
              + "|\\*\\*|&&|\\|\\||[=!<>]=|<>|[^\\s\\w\"])",
          Pattern.DOTALL);
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|u\\{(0?\\p{XDigit}{1,5}|10\\p{XDigit}{4})}|(.))",
          Pattern.DOTALL);

  private final List<String> tokens = new ArrayList<>();
  private int at;

  PathTokens(String text) {
    Matcher token = TOKEN.matcher(text);
    int end = 0;
    while (token.find()) {
      if (tokens.size() == MAX_TOKENS) {
        throw new GatewayException(
            ErrorCode.LIMIT_EXCEEDED, "a JSON path has more than " + MAX_TOKENS + " tokens");
      }
      tokens.add(token.group(1));
      end = token.end();
    }
    if (!text.substring(end).isBlank()) {
      throw PathParser.error(text.substring(end).strip());
    }
  }

  /** Empty at the end. */
  String peek() {
    return at < tokens.size() ? tokens.get(at) : "";
  }

  String next() {
    String token = peek();
    at++;
    return token;
  }

  /** Keywords may be in any case. */
  boolean skip(String wanted) {
    boolean there = peek().equalsIgnoreCase(wanted);
    at += there ? 1 : 0;
    return there;
  }

  void expect(String wanted) {
    if (!skip(wanted)) {
      throw PathParser.error(peek());
    }
  }

  /** What a word or a string stands for. */
  static String name(String token) {
    if (token.startsWith("\"")) {
      return ESCAPE
          .matcher(token.substring(1, token.length() - 1))
          .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape)));
    } else if (!token.matches(WORD)) {
      throw PathParser.error(token);
    }
    return token;
  }

  private static String unescaped(MatchResult escape) {
    for (int group = 1; group <= 3; group++) {
      if (escape.group(group) != null) {
        return Character.toString(HexFormat.fromHexDigits(escape.group(group)));
      }
    }
    int named = "bfnrtv".indexOf(escape.group(4));
    return named < 0 ? escape.group(4) : "\b\f\n\r\t\013".substring(named, named + 1);
  }
}
