package io.lakegate.sql.mysql;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.parse.Cursor;
import io.lakegate.sql.parse.Lexeme;
import io.lakegate.sql.parse.Lexer;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Cuts text into tokens by MySQL's rules. The image of a {@code VARIABLE} has its signs. */
final class MysqlLexer extends Lexer implements MysqlGrammarConstants {
  /** A comment that names a later version than this is not for us. */
  private static final int VERSION = 80499;

  private static final List<String> LONG_SYMBOLS =
      List.of("<=>", "->>", "->", "<=", ">=", "<>", "!=", "<<", ">>", "&&", "||", ":=", "=>");

  private final boolean ansiQuotes;
  private final boolean backslashEscapes;
  private boolean inExecutableComment;
  private int parameters;
  private int nameEnd = -1;
  private int qualifierEnd = -1;

  MysqlLexer(String sql, Set<String> modes) {
    super(sql);
    this.ansiQuotes = modes.contains("ANSI_QUOTES");
    this.backslashEscapes = !modes.contains("NO_BACKSLASH_ESCAPES");
  }

  @Override
  protected Lexeme next() {
    skipBlanksAndComments();
    in.mark();
    char c = in.peek(0);
    if (in.atEnd() || in.skip(";")) {
      parameters = 0;
      return token(EOF, "");
    } else if (c == '`' || (c == '"' && ansiQuotes)) {
      return name(QUOTED_IDENTIFIER, in.quoted(c, "quoted name"));
    } else if (c == '\'' || c == '"') {
      return string(false);
    } else if (c == '@') {
      return variable();
    } else if (in.skip("?")) {
      if (++parameters > MAX_PARAMETERS) {
        throw new GatewayException(
            ErrorCode.LIMIT_EXCEEDED,
            "a statement takes at most " + MAX_PARAMETERS + " parameters");
      }
      return token(PARAMETER_MARKER, String.valueOf(parameters));
    } else if (c == '.' && Cursor.isDigit(in.peek(1)) && in.offset() != nameEnd) {
      return number();
    } else if (Cursor.isDigit(c) && in.offset() != qualifierEnd) {
      return number();
    }
    return isNamePart(c) && !in.peekText(2).equals("$$") ? word() : symbol();
  }

  private void skipBlanksAndComments() {
    while (!in.atEnd()) {
      if (Cursor.isBlank(in.peek(0))) {
        in.advance(1);
      } else if (in.peek(0) == '#'
          || (in.peek(0) == '-' && in.peek(1) == '-' && in.peek(2) <= ' ')) {
        int end = in.distanceTo("\n");
        in.advance(end < 0 ? sql.length() : end);
      } else if (inExecutableComment && in.skip("*/")) {
        inExecutableComment = false;
      } else if (in.peek(0) == '/' && in.peek(1) == '*') {
        blockComment();
      } else {
        return;
      }
    }
  }

  private void blockComment() {
    in.mark();
    in.advance(2);
    int end = in.distanceTo("*/");
    if (end < 0) {
      throw in.error("unterminated /* comment");
    }
    String version = in.peekText(6).matches("!\\d{5}") ? in.peekText(6).substring(1) : "";
    if (in.peek(0) == '!' && (version.isEmpty() || Integer.parseInt(version) <= VERSION)) {
      in.advance(1 + version.length());
      inExecutableComment = true;
    } else {
      in.advance(end + 2);
    }
  }

  private static boolean isNamePart(char c) {
    return Cursor.isLetter(c) || Cursor.isDigit(c) || c == '$';
  }

  private void skipName() {
    while (isNamePart(in.peek(0))) {
      in.advance(1);
    }
  }

  private Lexeme word() {
    skipName();
    String word = in.marked().toLowerCase(Locale.ROOT);
    if (in.peek(0) == '\'' && (word.equals("x") || word.equals("b"))) {
      String digits = in.quoted('\'', "quoted string");
      if (word.equals("x")
          ? !digits.matches("\\p{XDigit}*") || digits.length() % 2 != 0
          : !digits.matches("[01]*")) {
        throw in.error("syntax error");
      }
      return bytes(digits, word.equals("x"));
    } else if (in.peek(0) == '\'' && word.equals("n")) {
      return string(false);
    } else if (word.startsWith("0") && in.marked().matches("0x\\p{XDigit}+|0b[01]+")) {
      return bytes(word.substring(2), word.charAt(1) == 'x');
    }
    int blanks = in.peek(0) == ' ' ? 1 : 0;
    if (word.equals("_binary") && in.peek(blanks) == '\'') {
      in.advance(blanks);
      return string(true);
    }
    return name(MysqlGrammar.KEYWORDS.kind(word), word);
  }

  private Lexeme bytes(String digits, boolean hexadecimal) {
    if (hexadecimal) {
      return token(BYTES_CONSTANT, "0".repeat(digits.length() % 2) + digits);
    }
    String bits = "0".repeat(-digits.length() & 7) + digits;
    return token(
        BYTES_CONSTANT,
        IntStream.range(0, bits.length() / 8)
            .mapToObj(
                i -> HexFormat.of().toHexDigits((byte) Integer.parseInt(bits, 8 * i, 8 * i + 8, 2)))
            .collect(joining()));
  }

  private Lexeme name(int kind, String name) {
    if (name.indexOf('\0') >= 0) {
      throw in.error("a name cannot hold the character NUL");
    }
    checkName(name.length());
    nameEnd = in.offset();
    return token(kind, name);
  }

  /** Digits that run on into letters are a name, as in {@code 2nd}. */
  private Lexeme number() {
    in.skipDigits();
    boolean whole = !in.skip(".");
    in.skipDigits();
    if (!skipExponent() && whole && isNamePart(in.peek(0))) {
      return word();
    }
    return token(NUMBER_CONSTANT, in.marked());
  }

  private Lexeme string(boolean binary) {
    String value = quoted();
    if (!binary && value.codePoints().noneMatch(MysqlLexer::isRawByte)) {
      return token(STRING_CONSTANT, value);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    value
        .codePoints()
        .forEach(
            c ->
                bytes.writeBytes(
                    isRawByte(c)
                        ? new byte[] {(byte) c}
                        : Character.toString(c).getBytes(StandardCharsets.UTF_8)));
    return token(BYTES_CONSTANT, HexFormat.of().formatHex(bytes.toByteArray()));
  }

  /** The protocol hands on a byte that is not UTF-8 as a lone surrogate. */
  private static boolean isRawByte(int codePoint) {
    return codePoint >= 0xDC80 && codePoint <= 0xDCFF;
  }

  private String quoted() {
    char quote = in.peek(0);
    StringBuilder value = new StringBuilder();
    in.advance(1);
    while (in.peek(0) != quote || in.peek(1) == quote) {
      if (in.atEnd()) {
        throw in.error("unterminated quoted string");
      }
      char c = in.peek(0);
      boolean escape = c == '\\' && backslashEscapes;
      if (escape) {
        value.append(escaped(in.peek(1)));
      } else {
        value.append(c);
      }
      in.advance(escape || c == quote ? 2 : 1);
    }
    in.advance(1);
    return value.toString();
  }

  /** The wildcards of {@code LIKE} keep their backslash. */
  private static String escaped(char c) {
    int control = "0bnrtZ".indexOf(c);
    return control >= 0
        ? String.valueOf("\0\b\n\r\t\032".charAt(control))
        : c == '%' || c == '_' ? "\\" + c : String.valueOf(c);
  }

  private Lexeme variable() {
    in.advance(in.peek(1) == '@' ? 2 : 1);
    String signs = in.marked();
    StringBuilder name = new StringBuilder();
    do {
      int start = in.offset();
      if ("`'\"".indexOf(in.peek(0)) >= 0) {
        name.append(in.quoted(in.peek(0), "quoted name"));
      } else {
        skipName();
        name.append(sql, start, in.offset());
      }
      name.append(in.peek(0) == '.' ? "." : "");
    } while (in.skip("."));
    if (name.isEmpty()) {
      throw in.error("syntax error");
    }
    return name(VARIABLE, signs + name.toString().toLowerCase(Locale.ROOT));
  }

  private Lexeme symbol() {
    if (LONG_SYMBOLS.stream().noneMatch(in::skip)) {
      in.advance(1);
    }
    String symbol = in.marked().equals("!=") ? "<>" : in.marked();
    if (symbol.equals(".") && in.markedOffset() == nameEnd) {
      qualifierEnd = in.offset();
    }
    return token(
        switch (symbol) {
          case "(" -> LPAREN;
          case ")" -> RPAREN;
          case "," -> COMMA;
          case "." -> DOT;
          case "+" -> PLUS;
          case "-" -> MINUS;
          case "*" -> STAR;
          case "/", "%", "^", "&", "|", "<<", ">>" -> OTHER_OPERATOR;
          case "=" -> EQ;
          case "<", ">", "<=", ">=", "<>" -> COMPARISON;
          case "<=>" -> NULL_SAFE_EQ;
          case "||" -> DOUBLE_PIPE;
          case "&&" -> DOUBLE_AMPERSAND;
          case "~" -> TILDE;
          case "!" -> BANG;
          case ":=" -> ASSIGN;
          case "=>" -> ARROW;
          case "->", "->>" -> JSON_ARROW;
          case "{" -> LBRACE;
          case "}" -> RBRACE;
          // Not LBRACKET and RBRACKET: in this dialect, only parentheses count as nesting.
          case "[" -> LSUBSCRIPT;
          case "]" -> RSUBSCRIPT;
          default -> throw in.error("syntax error");
        },
        symbol);
  }
}
