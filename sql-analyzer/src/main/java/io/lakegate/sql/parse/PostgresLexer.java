package io.lakegate.sql.parse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.Map;

/** Cuts text into tokens by PostgreSQL's rules. */
class PostgresLexer extends Lexer implements PostgresGrammarConstants {
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";
  private static final Map<String, Integer> SYMBOLS =
      Map.ofEntries(
          Map.entry("(", LPAREN), Map.entry(")", RPAREN),
          Map.entry("[", LBRACKET), Map.entry("]", RBRACKET),
          Map.entry(",", COMMA), Map.entry(".", DOT),
          Map.entry(":", COLON), Map.entry("::", DOUBLE_COLON),
          Map.entry(":=", ARROW), Map.entry("=>", ARROW),
          Map.entry("=", EQ), Map.entry("<", COMPARISON),
          Map.entry(">", COMPARISON), Map.entry("<=", COMPARISON),
          Map.entry(">=", COMPARISON), Map.entry("<>", COMPARISON),
          Map.entry("+", PLUS), Map.entry("-", MINUS),
          Map.entry("*", STAR), Map.entry("/", SLASH_OR_PERCENT),
          Map.entry("%", SLASH_OR_PERCENT), Map.entry("^", CARET));

  private final boolean questionMarks;
  private int questionMarksRead;
  private boolean numberedParameters;

  PostgresLexer(String sql) {
    this(sql, false);
  }

  /** With question marks, {@code ?} is a parameter, and operators spell theirs {@code ??}. */
  PostgresLexer(String sql, boolean questionMarks) {
    super(sql);
    this.questionMarks = questionMarks;
    if (sql.indexOf('\0') >= 0) {
      throw new GatewayException(
          ErrorCode.CHARACTER_NOT_IN_REPERTOIRE,
          "invalid byte sequence for encoding \"UTF8\": 0x00");
    }
  }

  @Override
  protected Lexeme next() {
    in.skipBlanksAndComments();
    in.mark();
    char c = in.peek(0);
    if (in.atEnd() || in.skip(";")) {
      return token(EOF, "");
    }
    if (StringConstants.startsAt(in)) {
      return token(STRING_CONSTANT, StringConstants.read(in));
    }
    if (c == '"') {
      return name(QUOTED_IDENTIFIER, in.quoted('"', "quoted identifier"));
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
      return token(OTHER_OPERATOR, "?" + suffix);
    }
    in.advance(1);
    if (++questionMarksRead > MAX_PARAMETERS) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED,
          "a statement can have at most " + MAX_PARAMETERS + " parameters");
    }
    return marker(Integer.toString(questionMarksRead));
  }

  private Lexeme marker(String number) {
    if (numberedParameters && questionMarksRead > 0) {
      throw in.error("parameters must all be ? or all be numbered");
    }
    return token(PARAMETER_MARKER, number);
  }

  private Lexeme word() {
    StringBuilder word = new StringBuilder();
    for (char c = in.peek(0); Cursor.isLetter(c) || Cursor.isDigit(c) || c == '$'; c = in.peek(0)) {
      in.advance(1);
      checkName(word.length());
      word.append(c >= 'A' && c <= 'Z' ? (char) (c + ('a' - 'A')) : c);
    }
    String folded = word.toString();
    return name(PostgresGrammar.KEYWORDS.kind(folded), folded);
  }

  private Lexeme name(int kind, String name) {
    if (name.isEmpty()) {
      throw in.error("zero-length delimited identifier");
    }
    checkName(name.length());
    return token(kind, name);
  }

  private Lexeme number() {
    in.skipDigits();
    if (in.skip(".")) {
      in.skipDigits();
    }
    skipExponent();
    if (Cursor.isLetter(in.peek(0))) {
      in.advance(1);
      throw in.error("trailing junk after numeric literal");
    }
    return token(NUMBER_CONSTANT, in.marked());
  }

  private Lexeme parameter() {
    in.advance(1);
    in.skipDigits();
    String digits = in.marked().substring(1);
    if (digits.length() > 5
        || Integer.parseInt(digits) == 0
        || Integer.parseInt(digits) > MAX_PARAMETERS) {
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
    return token(kind == null ? OTHER_OPERATOR : kind, symbol);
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
