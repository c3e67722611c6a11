package io.lakegate.pipeline.catalog;

import java.util.Map;
import java.util.stream.Stream;

/** The tables of MySQL's {@code information_schema} that describe the server, not the lake. */
final class MysqlServerRows {
  private static final int COLLATION_ID = 46;

  private MysqlServerRows() {}

  /** A table of things that the lake does not have, such as triggers, has no rows. */
  static Stream<Row> of(String table, MysqlFacts facts) {
    return switch (table) {
      case "session_variables" -> values(facts.variables().apply(false));
      case "global_variables" -> values(facts.variables().apply(true));
      case "session_status", "global_status" -> values(facts.status().get());
      case "processlist" -> facts.connections().get().stream().map(MysqlServerRows::connection);
      case "keywords" ->
          Stream.of(Definition.resource("mysql-keywords.txt").split("\\s+"))
              .map(word -> new Row().with("WORD", word).with("RESERVED", 1));
      case "character_sets", "collations", "collation_character_set_applicability" ->
          Stream.of(characterSet());
      case "engines" -> Stream.of(engine());
      case "plugins" ->
          Stream.of("caching_sha2_password", "mysql_native_password").map(MysqlServerRows::plugin);
      default -> Stream.empty();
    };
  }

  private static Stream<Row> values(Map<String, String> values) {
    return values.entrySet().stream()
        .map(
            each ->
                new Row()
                    .with("VARIABLE_NAME", each.getKey())
                    .with("VARIABLE_VALUE", each.getValue()));
  }

  private static Row connection(MysqlFacts.Connection connection) {
    return new Row()
        .with("ID", connection.id())
        .with("USER", connection.user())
        .with("HOST", connection.host())
        .with("DB", connection.database())
        .with("COMMAND", connection.busy() ? "Query" : "Sleep")
        .with("TIME", connection.seconds())
        .with("STATE", connection.busy() ? "executing" : "")
        .with("INFO", connection.sql());
  }

  private static Row characterSet() {
    return new Row()
        .with("CHARACTER_SET_NAME", MysqlFacts.CHARACTER_SET)
        .with("DEFAULT_COLLATE_NAME", MysqlFacts.COLLATION)
        .with("DESCRIPTION", "UTF-8 Unicode")
        .with("MAXLEN", 4)
        .with("COLLATION_NAME", MysqlFacts.COLLATION)
        .with("ID", COLLATION_ID)
        .with("IS_DEFAULT", "Yes")
        .with("IS_COMPILED", "Yes")
        .with("SORTLEN", 1)
        .with("PAD_ATTRIBUTE", "NO PAD");
  }

  private static Row engine() {
    return new Row()
        .with("ENGINE", MysqlSchema.ENGINE)
        .with("SUPPORT", "DEFAULT")
        .with("COMMENT", "Apache Iceberg tables")
        .with("TRANSACTIONS", "YES")
        .with("XA", "NO")
        .with("SAVEPOINTS", "YES");
  }

  private static Row plugin(String name) {
    return new Row()
        .with("PLUGIN_NAME", name)
        .with("PLUGIN_STATUS", "ACTIVE")
        .with("PLUGIN_TYPE", "AUTHENTICATION");
  }
}
