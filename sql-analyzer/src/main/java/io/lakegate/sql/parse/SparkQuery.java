package io.lakegate.sql.parse;

import static java.util.Objects.requireNonNullElse;

import io.lakegate.api.session.ClientDialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/**
 * The query of a view that Spark made, as far as it is written as PostgreSQL would write it. Its
 * names are in lower case, and each sort key says where that engine puts nulls.
 */
public final class SparkQuery {
  private final SparkLexer lexer;
  private final Map<Integer, Lexeme> tokens = new HashMap<>();

  private final SqlNode syntax;

  public SparkQuery(String sql) {
    SqlLimits.HIGHEST.checkLength(sql);

    this.lexer = new SparkLexer(sql);
    this.syntax = ViewSyntax.query(lexer.statements(SqlLimits.HIGHEST, this::parse));
  }

  private ParsedSql parse(List<Lexeme> statement) {
    statement.forEach(token -> tokens.put(token.beginColumn, token));
    PostgresGrammar grammar = new PostgresGrammar(() -> statement.get(0));
    grammar.nullsComeFirst = descending -> !descending;
    return ParsedSql.of(statement, grammar.parse(grammar::StatementEof), ClientDialect.POSTGRES);
  }

  public SqlNode syntax() {
    return syntax;
  }

  /** A table's name as the engine asks its catalog for it: Spark keeps the case. */
  public List<String> tableName(SqlIdentifier name) {
    Lexeme token = tokens.get(SyntaxNode.position(name));
    if (token == null) {
      return name.names;
    }
    List<String> parts = new ArrayList<>();
    for (String folded : name.names) {
      parts.add(requireNonNullElse(lexer.spelling(token.beginColumn), folded));
      token = (Lexeme) token.next.next;
    }
    return List.copyOf(parts);
  }
}
