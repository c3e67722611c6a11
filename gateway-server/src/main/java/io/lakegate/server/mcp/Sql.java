package io.lakegate.server.mcp;

import io.lakegate.api.table.TableName;
import io.lakegate.sql.parse.SqlParser;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A statement, with its parameters as text. */
record Sql(String text, List<@Nullable Object> parameters) {
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

  /** A name as it must be written in a statement. */
  static String name(String name) {
    return PLAIN_NAME.matcher(name).matches() && !SqlParser.isReserved(name) ? name : quoted(name);
  }

  static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String quoted(TableName table) {
    return quoted(table.catalog()) + "." + quoted(table.schema()) + "." + quoted(table.name());
  }

  static String literal(String value) {
    return "'" + value.replace("'", "''") + "'";
  }
}
