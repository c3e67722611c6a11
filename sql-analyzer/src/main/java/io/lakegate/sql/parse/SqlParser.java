package io.lakegate.sql.parse;

import io.lakegate.sql.parse.generated.ParseException;
import io.lakegate.sql.parse.generated.PostgresGrammar;
import io.lakegate.sql.parse.generated.PostgresGrammarConstants;
import io.lakegate.sql.parse.generated.Token;
import java.util.ArrayList;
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
    List<ParsedSql> statements = new ArrayList<>();
    Lexer lexer = new Lexer(sql, questionMarks);
    while (!lexer.atEnd()) {
      List<Lexeme> tokens = lexer.nextStatement();
      limits.checkNesting(tokens);
      if (tokens.size() > 1) {
        statements.add(Directives.parse(sql, tokens).orElseGet(() -> statement(sql, tokens)));
      }
    }
    return statements;
  }

  /** The last token is the end. */
  static ParsedSql statement(String sql, List<Lexeme> tokens) {
    Command command = run(tokens, PostgresGrammar::StatementEof);
    String text = sql.substring(tokens.get(0).start(), tokens.get(tokens.size() - 2).end());
    return new ParsedSql(text, command, parameterCount(tokens), Templates.of(tokens));
  }

  public static SqlNode expression(String sql) {
    return run(new Lexer(sql).nextStatement(), PostgresGrammar::ExpressionEof);
  }

  public static SortedSet<String> keywords() {
    return new TreeSet<>(Lexer.KEYWORDS.keySet());
  }

  /** Whether a word in lower case needs quotes to be a name. */
  public static boolean isReserved(String word) {
    return Lexer.isReserved(word);
  }

  private interface Production<T> {
    T parse(PostgresGrammar grammar) throws ParseException;
  }

  private static <T> T run(List<Lexeme> tokens, Production<T> production) {
    // The tokens are already linked, so the grammar only asks for the first and, at the end, the
    // last.
    Token[] next = {tokens.get(0)};
    PostgresGrammar grammar =
        new PostgresGrammar(
            () -> {
              Token token = next[0];
              next[0] = tokens.get(tokens.size() - 1).copy();
              return token;
            });
    try {
      return production.parse(grammar);
    } catch (ParseException e) {
      throw grammar.syntaxError();
    }
  }

  static int parameterCount(List<Lexeme> tokens) {
    int count = 0;
    for (Lexeme token : tokens) {
      if (token.kind == PostgresGrammarConstants.PARAMETER_MARKER) {
        count = Math.max(count, Integer.parseInt(token.image));
      }
    }
    return count;
  }
}
