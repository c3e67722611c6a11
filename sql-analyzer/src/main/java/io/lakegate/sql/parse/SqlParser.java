package io.lakegate.sql.parse;

import io.lakegate.api.session.ClientDialect;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlNode;

/** Parses PostgreSQL's dialect. */
public final class SqlParser {
  private SqlParser() {}

  /** Parses every statement of a script. Empty statements are left out. */
  public static List<ParsedSql> script(String sql) {
    return script(sql, false, SqlLimits.HIGHEST);
  }

  /** With question marks, parameters may be written as in JDBC. */
  public static List<ParsedSql> script(String sql, boolean questionMarks, SqlLimits limits) {
    limits.checkLength(sql);
    return new PostgresLexer(sql, questionMarks)
        .statements(limits, tokens -> Directives.parse(tokens).orElseGet(() -> statement(tokens)));
  }

  /** The last token is the end. */
  static ParsedSql statement(List<Lexeme> tokens) {
    PostgresGrammar grammar = new PostgresGrammar(() -> tokens.get(0));
    return ParsedSql.of(tokens, grammar.parse(grammar::StatementEof), ClientDialect.POSTGRES);
  }

  public static SqlNode expression(String sql) {
    return expression(new PostgresLexer(sql).nextStatement());
  }

  static SqlNode expression(List<Lexeme> tokens) {
    PostgresGrammar grammar = new PostgresGrammar(() -> tokens.get(0));
    return grammar.parse(grammar::ExpressionEof);
  }

  public static SortedSet<String> keywords() {
    return new TreeSet<>(PostgresGrammar.KEYWORDS.words());
  }

  /** Whether a word in lower case needs quotes to be a name. */
  public static boolean isReserved(String word) {
    return PostgresGrammar.KEYWORDS.isReserved(word);
  }
}
