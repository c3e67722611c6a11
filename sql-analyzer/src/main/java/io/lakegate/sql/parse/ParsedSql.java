package io.lakegate.sql.parse;

import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.Directive;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.sql.parse.generated.CommonConstants;
import java.util.List;
import java.util.Optional;

/**
 * One parsed statement.
 *
 * @param parameterCount the highest parameter number in it
 * @param template its tokens, with constants blanked out
 * @param dialect the one whose meanings it has
 */
public record ParsedSql(
    String sql,
    Command command,
    int parameterCount,
    String template,
    Optional<Directive> directive,
    ClientDialect dialect)
    implements ParsedStatement {

  public ParsedSql(String sql, Command command, int parameterCount, String template) {
    this(sql, command, parameterCount, template, Optional.empty(), ClientDialect.POSTGRES);
  }

  /** The statement that these tokens make up, the last of which marks their end. */
  public static ParsedSql of(List<Lexeme> tokens, Command command, ClientDialect dialect) {
    int parameters = 0;
    for (Lexeme token : tokens) {
      if (token.kind == CommonConstants.PARAMETER_MARKER) {
        parameters = Math.max(parameters, Integer.parseInt(token.image));
      }
    }
    return new ParsedSql(
        Lexeme.text(tokens), command, parameters, Templates.of(tokens), Optional.empty(), dialect);
  }
}
