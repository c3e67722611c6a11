package io.lakegate.sql.mysql;

import io.lakegate.api.session.ClientDialect;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.Rules;
import io.lakegate.sql.bind.SqlDialect;
import io.lakegate.sql.parse.ExplainParser;
import io.lakegate.sql.parse.Lexeme;
import io.lakegate.sql.parse.ParsedSql;
import io.lakegate.sql.parse.SqlLimits;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;

/** MySQL's dialect. Its modes are the flags of {@code sql_mode}. */
public final class MysqlDialect implements SqlDialect {
  @Override
  public ClientDialect name() {
    return ClientDialect.MYSQL;
  }

  @Override
  public Rules rules(Binding binding) {
    return new MysqlRules(binding);
  }

  @Override
  public List<ParsedSql> script(String sql, Set<String> modes, SqlLimits limits) {
    limits.checkLength(sql);
    return new MysqlLexer(sql, modes)
        .statements(
            limits,
            tokens ->
                ExplainParser.mysql(tokens, rest -> statement(rest, modes))
                    .orElseGet(() -> statement(tokens, modes)));
  }

  @Override
  public SqlNode expression(String sql) {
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
