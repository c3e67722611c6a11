package io.lakegate.sql.trino;

import io.lakegate.sql.parse.Cursor;
import io.lakegate.sql.parse.Lexeme;
import io.lakegate.sql.parse.Lexer;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts text into tokens by Trino's rules. */
final class TrinoLexer extends Lexer implements TrinoGrammarConstants {
  private static final Map<String, Integer> SYMBOLS =
      Map.ofEntries(
          Map.entry("(", LPAREN),
          Map.entry(")", RPAREN),
          Map.entry("[", LBRACKET),
          Map.entry("]", RBRACKET),
          Map.entry(",", COMMA),
          Map.entry(".", DOT),
          Map.entry(":", COLON),
          Map.entry("=>", ARROW),
          Map.entry("->", LAMBDA_ARROW),
          Map.entry("||", CONCATENATION),
          Map.entry("=", EQ),
          Map.entry("<", COMPARISON),
          Map.entry(">", COMPARISON),
          Map.entry("<=", COMPARISON),
          Map.entry(">=", COMPARISON),
          Map.entry("<>", COMPARISON),
          Map.entry("!=", COMPARISON),
          Map.entry("+", PLUS),
          Map.entry("-", MINUS),
          Map.entry("*", STAR),
          Map.entry("/", SLASH_OR_PERCENT),
          Map.entry("%", SLASH_OR_PERCENT));

  private static final Pattern DECIMAL =
      Pattern.compile("(?:\\d++(?:_\\d++)*+)?+\\.?+(?:\\d++(?:_\\d++)*+)?+(?:e[+-]?\\d++)?+");
  private static final Pattern UNICODE_ESCAPE =
      Pattern.compile("\\\\(?:\\\\|(\\p{XDigit}{4})|\\+(\\p{XDigit}{6}))?");
  private static final int MAX_RADIX_DIGITS = 100;

  private int parameters;

  TrinoLexer(String sql) {
    super(sql);
  }

  @Override
  protected Lexeme next() {
    skipBlanksAndComments();
    in.mark();
    char c = Character.toLowerCase(in.peek(0));
    if (in.atEnd() || in.skip(";")) {
      parameters = 0;
      return token(EOF, "");
    } else if (c == '\'') {
      return token(STRING_CONSTANT, string());
    } else if (c == '"') {
      return quotedName();
    } else if (c == 'x' && in.peek(1) == '\'') {
      return bytes();
    } else if (c == 'u' && in.peek(1) == '&' && in.peek(2) == '\'') {
      in.advance(2);
      return token(STRING_CONSTANT, UNICODE_ESCAPE.matcher(string()).replaceAll(this::unescaped));
    } else if (Cursor.isDigit(c) || (c == '.' && Cursor.isDigit(in.peek(1)))) {
      return number();
    } else if (in.skip("?")) {
      if (++parameters > MAX_PARAMETERS) {
        throw in.error("a statement can have at most " + MAX_PARAMETERS + " parameters");
      }
      return token(PARAMETER_MARKER, Integer.toString(parameters));
    }
    return isWordPart(in.peek(0)) ? word() : symbol();
  }

  private void skipBlanksAndComments() {
    while (true) {
      if (in.skip("--")) {
        while (!in.atEnd() && in.peek(0) != '\n' && in.peek(0) != '\r') {
          in.advance(1);
        }
      } else if (in.peek(0) == '/' && in.peek(1) == '*') {
        in.mark();
        in.advance(2);
        int end = in.distanceTo("*/");
        if (end < 0) {
          throw in.error("unterminated /* comment");
        }
        in.advance(end + 2);
      } else if (" \t\r\n".indexOf(in.peek(0)) >= 0) {
        in.advance(1);
      } else {
        return;
      }
    }
  }

  private static boolean isWordPart(char c) {
    return c < 0x80 && (Cursor.isLetter(c) || Cursor.isDigit(c));
  }

  private void skipWord() {
    while (isWordPart(in.peek(0))) {
      in.advance(1);
    }
  }

  private String string() {
    return in.quoted('\'', "quoted string");
  }

  private Lexeme word() {
    skipWord();
    String word = in.marked().toLowerCase(Locale.ROOT);
    checkName(word.length());
    return token(TrinoGrammar.KEYWORDS.kind(word), word);
  }

  private Lexeme quotedName() {
    String name = in.quoted('"', "quoted identifier");
    if (name.isEmpty() || name.indexOf('\0') >= 0) {
      throw in.error("a quoted name must not be empty, or hold a NUL");
    }
    checkName(name.length());
    return token(QUOTED_IDENTIFIER, name);
  }

  private Lexeme bytes() {
    in.advance(1);
    String hex = string().replaceAll("[ \\r\\n\\t]", "");
    if (hex.length() % 2 != 0 || !hex.chars().allMatch(HexFormat::isHexDigit)) {
      throw in.error("a binary literal must have pairs of hexadecimal digits");
    }
    return token(BYTES_CONSTANT, hex);
  }

  private String unescaped(MatchResult escape) {
    if (escape.group().equals("\\\\")) {
      return escape.group();
    }
    String hex = escape.group(1) != null ? escape.group(1) : escape.group(2);
    int code = hex == null ? -1 : Integer.parseInt(hex, 16);
    if (!Character.isValidCodePoint(code) || Character.getType(code) == Character.SURROGATE) {
      throw in.error("invalid Unicode escape");
    }
    return Matcher.quoteReplacement(Character.toString(code));
  }

  /** The token has the number in decimal digits, with no underscores. */
  private Lexeme number() {
    int prefix = in.peek(0) == '0' ? "box".indexOf(Character.toLowerCase(in.peek(1))) : -1;
    if (prefix >= 0) {
      skipWord();
      try {
        String digits = in.marked().substring(2).replace("_", "");
        if (digits.length() <= MAX_RADIX_DIGITS) {
          return token(
              NUMBER_CONSTANT, new BigInteger(digits, List.of(2, 8, 16).get(prefix)).toString());
        }
      } catch (NumberFormatException e) {
        throw in.error("invalid number");
      }
    }
    skipDigits();
    if (in.skip(".")) {
      skipDigits();
    }
    skipExponent();
    skipWord();
    String number = in.marked().toLowerCase(Locale.ROOT);
    if (!DECIMAL.matcher(number).matches()) {
      throw in.error("a name must not start with a digit");
    }
    return token(NUMBER_CONSTANT, number.replace("_", ""));
  }

  private void skipDigits() {
    do {
      in.skipDigits();
    } while (in.skip("_"));
  }

  private Lexeme symbol() {
    in.advance(SYMBOLS.containsKey(in.peekText(2)) ? 2 : 1);
    Integer kind = SYMBOLS.get(in.marked());
    if (kind == null) {
      throw in.error("syntax error");
    }
    return token(kind, in.marked().equals("!=") ? "<>" : in.marked());
  }
}
