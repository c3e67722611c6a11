package io.lakegate.sql.mysql;

import io.lakegate.api.session.ClientDialect;
import io.lakegate.sql.parse.ExplainParser;
import io.lakegate.sql.parse.Lexeme;
import io.lakegate.sql.parse.ParsedSql;
import io.lakegate.sql.parse.SqlLimits;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;

/** Parses MySQL's dialect. */
public final class MysqlParser {
  private MysqlParser() {}

  /** Parses every statement of a script, under these flags of {@code sql_mode}. */
  public static List<ParsedSql> script(String sql, Set<String> modes, SqlLimits limits) {
    limits.checkLength(sql);
    return new MysqlLexer(sql, modes)
        .statements(
            limits,
            tokens ->
                ExplainParser.mysql(tokens, rest -> statement(rest, modes))
                    .orElseGet(() -> statement(tokens, modes)));
  }

  /** Parses an expression as the default {@code sql_mode} has it. */
  public static SqlNode expression(String sql) {
    List<Lexeme> tokens = new MysqlLexer(sql, Set.of()).nextStatement();
    MysqlGrammar grammar = new MysqlGrammar(() -> tokens.get(0));
    return grammar.parse(grammar::ExpressionEof);
  }

  private static ParsedSql statement(List<Lexeme> tokens, Set<String> modes) {
    MysqlGrammar grammar = new MysqlGrammar(() -> tokens.get(0));
    grammar.modes = modes;
    return ParsedSql.of(tokens, grammar.parse(grammar::StatementEof), ClientDialect.MYSQL);
  }
}
