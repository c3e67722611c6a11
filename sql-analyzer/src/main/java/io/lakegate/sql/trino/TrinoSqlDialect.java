package io.lakegate.sql.trino;

import io.lakegate.api.session.ClientDialect;
import io.lakegate.sql.ListedFunction;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.Rules;
import io.lakegate.sql.bind.SqlDialect;
import io.lakegate.sql.parse.ExplainParser;
import io.lakegate.sql.parse.Lexeme;
import io.lakegate.sql.parse.ParsedSql;
import io.lakegate.sql.parse.SqlLimits;
import io.lakegate.sql.trino.function.TrinoFunctions;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;

/** Trino's dialect. It has no modes. */
public final class TrinoSqlDialect implements SqlDialect {

  @Override
  public ClientDialect name() {
    return ClientDialect.TRINO;
  }

  @Override
  public Rules rules(Binding binding) {
    return new TrinoRules(binding);
  }

  @Override
  public List<ListedFunction> functions() {
    return TrinoFunctions.listed();
  }

  @Override
  public List<ParsedSql> script(String sql, Set<String> modes, SqlLimits limits) {
    limits.checkLength(sql);
    return new TrinoLexer(sql)
        .statements(
            limits,
            tokens ->
                ExplainParser.trino(tokens, TrinoSqlDialect::statement)
                    .orElseGet(() -> statement(tokens)));
  }

  @Override
  public SqlNode expression(String sql) {
    List<Lexeme> tokens = new TrinoLexer(sql).nextStatement();
    TrinoGrammar grammar = new TrinoGrammar(() -> tokens.get(0));
    return grammar.parse(grammar::ExpressionEof);
  }

  private static ParsedSql statement(List<Lexeme> tokens) {
    TrinoGrammar grammar = new TrinoGrammar(() -> tokens.get(0));
    return ParsedSql.of(tokens, grammar.parse(grammar::StatementEof), ClientDialect.TRINO);
  }
}
