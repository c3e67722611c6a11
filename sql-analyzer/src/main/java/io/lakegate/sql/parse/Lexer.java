package io.lakegate.sql.parse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.parse.generated.PostgresGrammar;
import io.lakegate.sql.parse.generated.PostgresGrammarConstants;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Cuts text into tokens by PostgreSQL's rules, which differ from those of Calcite's own lexer. */
final class Lexer {
  private static final int MAX_PARAMETER = 65_535;

  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";
  static final Map<String, Integer> KEYWORDS = keywords();
  private static final Map<String, Integer> SYMBOLS =
      Map.ofEntries(
          Map.entry("(", PostgresGrammarConstants.LPAREN),
              Map.entry(")", PostgresGrammarConstants.RPAREN),
          Map.entry("[", PostgresGrammarConstants.LBRACKET),
              Map.entry("]", PostgresGrammarConstants.RBRACKET),
          Map.entry(",", PostgresGrammarConstants.COMMA),
              Map.entry(".", PostgresGrammarConstants.DOT),
          Map.entry(":", PostgresGrammarConstants.COLON),
              Map.entry("::", PostgresGrammarConstants.DOUBLE_COLON),
          Map.entry(":=", PostgresGrammarConstants.ARROW),
              Map.entry("=>", PostgresGrammarConstants.ARROW),
          Map.entry("=", PostgresGrammarConstants.EQ),
              Map.entry("<", PostgresGrammarConstants.COMPARISON),
          Map.entry(">", PostgresGrammarConstants.COMPARISON),
              Map.entry("<=", PostgresGrammarConstants.COMPARISON),
          Map.entry(">=", PostgresGrammarConstants.COMPARISON),
              Map.entry("<>", PostgresGrammarConstants.COMPARISON),
          Map.entry("+", PostgresGrammarConstants.PLUS),
              Map.entry("-", PostgresGrammarConstants.MINUS),
          Map.entry("*", PostgresGrammarConstants.STAR),
              Map.entry("/", PostgresGrammarConstants.SLASH_OR_PERCENT),
          Map.entry("%", PostgresGrammarConstants.SLASH_OR_PERCENT),
              Map.entry("^", PostgresGrammarConstants.CARET));

  private final String sql;
  private final Cursor in;
  private final boolean questionMarks;
  private int tokenCount;
  private int questionMarksRead;
  private boolean numberedParameters;

  Lexer(String sql) {
    this(sql, false);
  }

  /** With question marks, {@code ?} is a parameter, and operators spell theirs {@code ??}. */
  Lexer(String sql, boolean questionMarks) {
    this.questionMarks = questionMarks;
    this.sql = sql;
    this.in = new Cursor(sql);
    if (sql.indexOf('\0') >= 0) {
      throw new GatewayException(
          ErrorCode.CHARACTER_NOT_IN_REPERTOIRE,
          "invalid byte sequence for encoding \"UTF8\": 0x00");
    }
    in.skip("\uFEFF");
  }

  private static Map<String, Integer> keywords() {
    Map<String, Integer> words = new HashMap<>();
    for (int kind : PostgresGrammar.KEYWORDS) {
      String image = PostgresGrammarConstants.tokenImage[kind];
      words.put(image.substring(1, image.length() - 1).toLowerCase(Locale.ROOT), kind);
    }
    return Map.copyOf(words);
  }

  static boolean isReserved(String word) {
    int kind = KEYWORDS.getOrDefault(word, -1);
    return Arrays.stream(PostgresGrammar.RESERVED).anyMatch(reserved -> reserved == kind);
  }

  boolean atEnd() {
    return in.atEnd();
  }

  /** The linked tokens up to the next semicolon, and then one for the end. */
  List<Lexeme> nextStatement() {
    List<Lexeme> tokens = new ArrayList<>();
    Lexeme token;
    do {
      token = next();
      if (!tokens.isEmpty()) {
        tokens.get(tokens.size() - 1).next = token;
      }
      tokens.add(token);
    } while (token.kind != PostgresGrammarConstants.EOF);
    return tokens;
  }

  private Lexeme next() {
    SqlLimits.checkTokens(++tokenCount);
    in.skipBlanksAndComments();
    in.mark();
    char c = in.peek(0);
    if (in.atEnd() || in.skip(";")) {
      return token(PostgresGrammarConstants.EOF, "");
    }
    if (StringConstants.startsAt(in)) {
      return token(PostgresGrammarConstants.STRING_CONSTANT, StringConstants.read(in));
    }
    if (c == '"') {
      return name(PostgresGrammarConstants.QUOTED_IDENTIFIER, in.quoted('"', "quoted identifier"));
    }
    if (Cursor.isDigit(c) || (c == '.' && Cursor.isDigit(in.peek(1)))) {
      return number();
    }
    if (c == '$' && Cursor.isDigit(in.peek(1))) {
      return parameter();
    }
    if (c == '?' && questionMarks) {
      return questionMark();
    }
    return Cursor.isLetter(c) ? word() : symbol();
  }

  private Lexeme questionMark() {
    if (in.skip("??")) {
      String suffix = in.skip("|") ? "|" : in.skip("&") ? "&" : "";
      return token(PostgresGrammarConstants.OTHER_OPERATOR, "?" + suffix);
    }
    in.advance(1);
    if (++questionMarksRead > MAX_PARAMETER) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED,
          "a statement can have at most " + MAX_PARAMETER + " parameters");
    }
    return marker(Integer.toString(questionMarksRead));
  }

  private Lexeme marker(String number) {
    if (numberedParameters && questionMarksRead > 0) {
      throw in.error("parameters must all be ? or all be numbered");
    }
    return token(PostgresGrammarConstants.PARAMETER_MARKER, number);
  }

  private Lexeme token(int kind, String value) {
    return new Lexeme(kind, value, sql, in.markedOffset(), in.offset(), in.markedPosition());
  }

  private Lexeme word() {
    StringBuilder word = new StringBuilder();
    for (char c = in.peek(0); Cursor.isLetter(c) || Cursor.isDigit(c) || c == '$'; c = in.peek(0)) {
      in.advance(1);
      SqlLimits.checkName(word.length(), in);
      word.append(c >= 'A' && c <= 'Z' ? (char) (c + ('a' - 'A')) : c);
    }
    String folded = word.toString();
    return name(KEYWORDS.getOrDefault(folded, PostgresGrammarConstants.IDENTIFIER), folded);
  }

  private Lexeme name(int kind, String name) {
    if (name.isEmpty()) {
      throw in.error("zero-length delimited identifier");
    }
    SqlLimits.checkName(name.length(), in);
    return token(kind, name);
  }

  private Lexeme number() {
    in.skipDigits();
    if (in.skip(".")) {
      in.skipDigits();
    }
    int sign = in.peek(1) == '+' || in.peek(1) == '-' ? 1 : 0;
    if ((in.peek(0) == 'e' || in.peek(0) == 'E') && Cursor.isDigit(in.peek(1 + sign))) {
      in.advance(1 + sign);
      in.skipDigits();
    }
    if (Cursor.isLetter(in.peek(0))) {
      in.advance(1);
      throw in.error("trailing junk after numeric literal");
    }
    return token(PostgresGrammarConstants.NUMBER_CONSTANT, in.marked());
  }

  private Lexeme parameter() {
    in.advance(1);
    in.skipDigits();
    String digits = in.marked().substring(1);
    if (digits.length() > 5
        || Integer.parseInt(digits) == 0
        || Integer.parseInt(digits) > MAX_PARAMETER) {
      throw new GatewayException(ErrorCode.UNDEFINED_PARAMETER, "there is no parameter $" + digits)
          .at(in.markedPosition());
    }
    numberedParameters = true;
    return marker(digits);
  }

  private Lexeme symbol() {
    boolean operator = OPERATOR_CHARACTERS.indexOf(in.peek(0)) >= 0;
    if (!in.skip("::") && !in.skip(":=")) {
      in.advance(operator ? operatorLength() : 1);
    }
    String symbol = in.marked().equals("!=") ? "<>" : in.marked();
    Integer kind = SYMBOLS.get(symbol);
    if (kind == null && !operator) {
      throw in.error("syntax error");
    }
    return token(kind == null ? PostgresGrammarConstants.OTHER_OPERATOR : kind, symbol);
  }

  /**
   * An operator runs up to a comment, and ends in a sign only if it has a non-standard character.
   */
  private int operatorLength() {
    int length = 0;
    boolean standard = true;
    while (length < 64
        && OPERATOR_CHARACTERS.indexOf(in.peek(length)) >= 0
        && !(questionMarks && in.peek(length) == '?')
        && !in.startsComment(length)) {
      standard &= "+-*/<>=".indexOf(in.peek(length++)) >= 0;
    }
    while (standard && length > 1 && (in.peek(length - 1) == '+' || in.peek(length - 1) == '-')) {
      length--;
    }
    return length;
  }
}
