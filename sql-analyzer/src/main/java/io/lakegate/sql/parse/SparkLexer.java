package io.lakegate.sql.parse;

import io.lakegate.sql.value.Errors;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Cuts Spark's text into the tokens of PostgreSQL's grammar. Quotes and letter case follow the
 * engine's rules, and a word that the grammar would misread is refused.
 */
final class SparkLexer extends PostgresLexer {
  /** PostgreSQL reserves these, and they can be names in Spark. */
  private static final Set<String> NAMES =
      Set.of(
          "user",
          "primary",
          "references",
          "check",
          "default",
          "column",
          "unique",
          "foreign",
          "returning",
          "symmetric",
          "asymmetric",
          "placing",
          "authorization",
          "isnull",
          "notnull");

  /** These would pass for a table's alias. */
  private static final Set<String> SPARK_CLAUSES = Set.of("anti", "semi", "minus");

  private static final Set<String> PLURAL_UNITS =
      Set.of("years", "months", "days", "hours", "minutes", "seconds");

  private final Map<Integer, String> spellings = new HashMap<>();
  private int sinceInterval = Integer.MIN_VALUE;

  SparkLexer(String sql) {
    super(sql);

    if (sql.contains("\\\n")) {
      throw Errors.unsupported("a backslash at the end of a line");
    }
  }

  /** The name at a position, in the case in which it was written. */
  @Nullable String spelling(int position) {
    return spellings.get(position);
  }

  @Override
  protected Lexeme next() {
    in.skipBlanksAndComments();
    in.mark();
    sinceInterval++;
    char c = in.peek(0);
    if (c == '`') {
      return named(QUOTED_IDENTIFIER, in.quoted(c, "quoted identifier"));
    } else if (c == '\'' || c == '"') {
      return token(STRING_CONSTANT, escaped(c));
    } else if (Cursor.isLetter(c)) {
      return word();
    } else if (c == '$') {
      throw in.error("syntax error");
    }
    Lexeme other = super.next();
    if (other.kind == NUMBER_CONSTANT && sinceInterval == 1) {
      return token(STRING_CONSTANT, other.image);
    } else if (other.kind == OTHER_OPERATOR && other.image.equals("==")) {
      return token(EQ, "=");
    }
    return other.kind == OTHER_OPERATOR && other.image.equals("<=>")
        ? token(COMPARISON, other.image)
        : other;
  }

  private Lexeme word() {
    while (Cursor.isLetter(in.peek(0)) || Cursor.isDigit(in.peek(0))) {
      in.advance(1);
    }
    String word = in.marked().toLowerCase(Locale.ROOT);
    if (SPARK_CLAUSES.contains(word)) {
      throw Errors.unsupported(word.toUpperCase(Locale.ROOT));
    } else if (sinceInterval == 2 && PLURAL_UNITS.contains(word)) {
      String unit = word.substring(0, word.length() - 1);
      return token(PostgresGrammar.KEYWORDS.kind(unit), unit);
    } else if (word.equals("interval")) {
      sinceInterval = 0;
    }
    return named(
        NAMES.contains(word) ? IDENTIFIER : PostgresGrammar.KEYWORDS.kind(word), in.marked());
  }

  private Lexeme named(int kind, String written) {
    checkName(written.length());
    Lexeme name = token(kind, written.toLowerCase(Locale.ROOT));
    spellings.put(name.beginColumn, written);
    return name;
  }

  /** Spark's versions disagree on a doubled quote, which is left to fail as two strings. */
  private String escaped(char quote) {
    StringBuilder value = new StringBuilder();
    for (in.advance(1); in.peek(0) != quote; in.advance(1)) {
      if (in.atEnd()) {
        throw in.error("unterminated quoted string");
      } else if (!in.skip("\\")) {
        value.append(in.peek(0));
        continue;
      }
      value.append(
          switch (in.peek(0)) {
            case '\\', '\'', '"' -> String.valueOf(in.peek(0));
            case '%', '_' -> "\\" + in.peek(0);
            case 'n' -> "\n";
            case 't' -> "\t";
            default -> throw Errors.unsupported("the escape \\" + in.peek(0));
          });
    }
    in.advance(1);
    return value.toString();
  }
}
