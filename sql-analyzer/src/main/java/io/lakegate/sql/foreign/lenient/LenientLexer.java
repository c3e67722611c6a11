package io.lakegate.sql.foreign.lenient;

import io.lakegate.sql.parse.Cursor;
import io.lakegate.sql.parse.Lexeme;
import io.lakegate.sql.parse.Lexer;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Cuts text into tokens by the rules of any of the three engines. No symbol is an error. */
final class LenientLexer extends Lexer implements LenientGrammarConstants {
  private static final Map<String, Integer> SYMBOLS =
      Map.ofEntries(
          Map.entry("(", LPAREN),
          Map.entry(")", RPAREN),
          Map.entry("[", LBRACKET),
          Map.entry("]", RBRACKET),
          Map.entry("{", LBRACKET),
          Map.entry("}", RBRACKET),
          Map.entry(",", COMMA),
          Map.entry(".", DOT),
          Map.entry(":", COLON),
          Map.entry("::", DOUBLE_COLON),
          Map.entry("=>", OTHER_OPERATOR),
          Map.entry("->", OTHER_OPERATOR),
          Map.entry("||", CONCATENATION),
          Map.entry("=", EQ),
          Map.entry("<", COMPARISON),
          Map.entry(">", COMPARISON),
          Map.entry("<=", COMPARISON),
          Map.entry(">=", COMPARISON),
          Map.entry("<>", COMPARISON),
          Map.entry("+", PLUS),
          Map.entry("-", MINUS),
          Map.entry("*", STAR),
          Map.entry("/", SLASH_OR_PERCENT),
          Map.entry("%", SLASH_OR_PERCENT));

  /** Spark's, as in {@code 10L}. */
  private static final Pattern NUMBER_SUFFIX = Pattern.compile("(?i)|bd|[lsydf]");

  private final boolean backslashes;
  private final boolean doubleQuotedStrings;
  private int parameters;
  private int last;

  LenientLexer(String sql, boolean backslashes, boolean doubleQuotedStrings) {
    super(sql);
    this.backslashes = backslashes;
    this.doubleQuotedStrings = doubleQuotedStrings;
  }

  boolean hasMore() {
    return !in.atEnd();
  }

  @Override
  protected Lexeme next() {
    skipBlanksAndComments();
    in.mark();
    Lexeme token = read(in.peek(0));
    last = token.kind;
    return token;
  }

  private Lexeme read(char c) {
    if (in.atEnd() || in.skip(";")) {
      parameters = 0;
      return token(EOF, "");
    } else if (c == '\'' || (c == '"' && doubleQuotedStrings)) {
      return token(STRING_CONSTANT, backslashes ? escaped(c) : in.quoted(c, "quote"));
    } else if (c == '"' || c == '`') {
      return token(QUOTED_IDENTIFIER, in.quoted(c, "quote"));
    } else if (in.skip("$$")) {
      String text = in.peekText(Math.max(0, in.distanceTo("$$")));
      if (!in.skip(text + "$$")) {
        throw in.error("unterminated quote");
      }
      return token(STRING_CONSTANT, text);
    } else if (last != DOT && Cursor.isDigit(c == '.' ? in.peek(1) : c)) {
      return number();
    } else if (in.skip("?")) {
      return token(PARAMETER_MARKER, Integer.toString(++parameters));
    }
    return isWordPart(c) ? word() : symbol();
  }

  private void skipBlanksAndComments() {
    while (true) {
      if (in.skip("--") || in.skip("//")) {
        while (!in.atEnd() && in.peek(0) != '\n' && in.peek(0) != '\r') {
          in.advance(1);
        }
      } else if (in.skip("/*")) {
        int end = in.distanceTo("*/");
        in.advance(end < 0 ? sql.length() : end + 2);
      } else if (isBlank(in.peek(0))) {
        in.advance(1);
      } else {
        return;
      }
    }
  }

  private static boolean isBlank(char c) {
    return Cursor.isBlank(c) || Character.isSpaceChar(c) || c == '\uFEFF';
  }

  private static boolean isWordPart(char c) {
    return (Cursor.isLetter(c) || Cursor.isDigit(c) || c == '$') && !isBlank(c);
  }

  private Lexeme word() {
    while (isWordPart(in.peek(0))) {
      in.advance(1);
    }
    String word = in.marked().toLowerCase(Locale.ROOT);
    boolean name =
        last == DOT
            || last == COLON
            || (in.peek(0) == '(' && (word.equals("left") || word.equals("right")));
    return token(
        name ? IDENTIFIER : word.equals("minus") ? EXCEPT : LenientGrammar.KEYWORDS.kind(word),
        word);
  }

  private Lexeme number() {
    do {
      in.skipDigits();
    } while (in.skip("_"));
    if (in.skip(".")) {
      in.skipDigits();
    }
    skipExponent();
    String digits = in.marked();
    Lexeme whole = word();
    return NUMBER_SUFFIX.matcher(in.marked().substring(digits.length())).matches()
        ? token(NUMBER_CONSTANT, digits.replace("_", ""))
        : whole;
  }

  private String escaped(char quote) {
    StringBuilder value = new StringBuilder();
    for (in.advance(1); in.peek(0) != quote || in.peek(1) == quote; in.advance(1)) {
      if (in.atEnd()) {
        throw in.error("unterminated quote");
      }
      boolean escape = in.peek(0) == '\\';
      in.advance(escape || in.peek(0) == quote ? 1 : 0);
      int control = escape ? "nrt".indexOf(in.peek(0)) : -1;
      value.append(control < 0 ? in.peek(0) : "\n\r\t".charAt(control));
    }
    in.advance(1);
    return value.toString();
  }

  private Lexeme symbol() {
    if (in.skip("<=>") || in.skip("==")) {
      return token(EQ, "=");
    } else if (in.skip("!=")) {
      return token(COMPARISON, "<>");
    }
    in.advance(SYMBOLS.containsKey(in.peekText(2)) ? 2 : 1);
    return token(SYMBOLS.getOrDefault(in.marked(), OTHER_OPERATOR), in.marked());
  }
}
