package io.lakegate.sql.parse;

import io.lakegate.api.session.Directive;
import io.lakegate.api.session.ParsedStatement;
import java.util.Optional;

/**
 * One parsed statement.
 *
 * @param parameterCount the highest parameter number in it
 * @param template its tokens, with constants blanked out
 * @param mysql whether it is in MySQL's dialect, and so has MySQL's meanings
 */
public record ParsedSql(
    String sql,
    Command command,
    int parameterCount,
    String template,
    Optional<Directive> directive,
    boolean mysql)
    implements ParsedStatement {

  public ParsedSql(String sql, Command command, int parameterCount, String template) {
    this(sql, command, parameterCount, template, Optional.empty(), false);
  }
}
