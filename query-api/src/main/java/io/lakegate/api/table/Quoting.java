package io.lakegate.api.table;

/** Writes names and strings into SQL. Every engine and PostgreSQL quote as the standard does. */
public final class Quoting {
  private Quoting() {}

  public static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String mysqlIdentifier(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  public static String table(TableName table) {
    return identifier(table.catalog())
        + "."
        + identifier(table.schema())
        + "."
        + identifier(table.name());
  }

  /** Where a backslash is an escape, the caller doubles those first. */
  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
