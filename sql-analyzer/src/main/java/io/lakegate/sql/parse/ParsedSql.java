package io.lakegate.sql.parse;

import io.lakegate.api.session.ParsedStatement;

/**
 * One parsed statement.
 *
 * @param parameterCount the highest parameter number in it
 * @param template its tokens, with constants blanked out
 */
public record ParsedSql(String sql, Command command, int parameterCount, String template)
    implements ParsedStatement {}
