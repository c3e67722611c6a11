package io.lakegate.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.mysql.function.MysqlFunctions;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Slot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Keeps docs/mysql-functions.md true: each cell is what binding and rendering such a call gives.
 */
class MysqlFunctionReferenceTest {
  private static final Path PAGE = Path.of("..", "docs", "mysql-functions.md");
  private static final String TABLE_HEAD =
      "| Function | Arguments | DuckDB | Trino | Snowflake |\n| --- | --- | --- | --- | --- |\n";

  /** The calls that are no plain list of arguments, or need certain constants. */
  private static final Map<String, String> FORMS =
      Map.of(
          "date_add",
          "date_add(at, interval n day)",
          "date_sub",
          "date_sub(at, interval n day)",
          "extract",
          "extract(year from at)",
          "timestampdiff",
          "timestampdiff(month, at, at)",
          "group_concat",
          "group_concat(n)",
          "json_valid",
          "json_valid(s)",
          "json_value",
          "json_value(s, '$.key')",
          "get_format",
          "get_format(date, 'iso')",
          "str_to_date",
          "str_to_date(s, '%Y-%m-%d')",
          "json_unquote",
          "s ->> '$.key'");

  private static final Map<TypeKind, String> COLUMNS =
      Map.of(
          TypeKind.TEXT,
          "s",
          TypeKind.BYTEA,
          "s",
          TypeKind.JSONB,
          "s",
          TypeKind.DATE,
          "at",
          TypeKind.TIMESTAMP,
          "at");

  private final Lake lake =
      new Lake()
          .mysql()
          .setting("pseudo_thread_id", "1")
          .with(
              "t",
              List.of(
                  new Column("n", DataType.INTEGER),
                  new Column("s", DataType.TEXT),
                  new Column("at", DataType.TIMESTAMP)));

  @Test
  void thePageListsWhatTheTableHolds() throws IOException {
    lake.setting("last_insert_id", "0");
    String rows =
        FunctionTable.POSTGRES.names(MysqlFunctions.PREFIX).stream()
            .filter(name -> name.matches("\\w+") && !name.matches("div|xor|like|collate"))
            .map(this::rows)
            .collect(joining());
    assertThat(rows).as("DuckDB runs every function").doesNotContain(") | no |");
    ReferencePage.assertEndsWith(PAGE, TABLE_HEAD, rows);
  }

  /** One row for the forms that the same engines take. */
  private String rows(String name) {
    Map<String, List<String>> bySupport = new LinkedHashMap<>();
    for (Routine routine : FunctionTable.POSTGRES.named(MysqlFunctions.PREFIX + name)) {
      String signature = routine.signature();
      bySupport
          .computeIfAbsent(
              Stream.of(EngineDialect.values())
                  .map(dialect -> support(name, routine, dialect))
                  .collect(joining(" | ")),
              key -> new ArrayList<>())
          .add(
              signature
                  .substring(signature.indexOf('('), signature.indexOf(')') + 1)
                  .replaceAll("int[48]", "integer")
                  .replace("float8", "double")
                  .replace("timestamp", "datetime")
                  .replace("bytea", "binary")
                  .replace("jsonb", "json"));
    }
    return bySupport.entrySet().stream()
        .map(
            row ->
                "| `"
                    + name
                    + "` | "
                    + (FORMS.containsKey(name)
                        ? "as in `" + FORMS.get(name) + "`"
                        : String.join(" ", row.getValue()))
                    + " | "
                    + row.getKey()
                    + " |\n")
        .collect(joining());
  }

  private String support(String name, Routine routine, EngineDialect dialect) {
    if (renders(FORMS.getOrDefault(name, call(name, routine, Integer.MAX_VALUE)), dialect)) {
      return "yes";
    }
    boolean clock = name.matches("now|sysdate|(cur|local|utc).*");
    return renders(call(name, routine, clock ? 0 : 1), dialect) ? "constants" : "no";
  }

  /** So many of the first arguments are columns, and the others constants. */
  private static String call(String name, Routine routine, int columns) {
    List<String> arguments = new ArrayList<>();
    for (Slot slot : routine.parameters()) {
      boolean time =
          slot.role() == Slot.Role.ANY
              && name.matches("(sub|add|unix_)?time.*|hour|minute|second|microsecond");
      String column = time ? "at" : COLUMNS.getOrDefault(slot.type().kind(), "n");
      String text =
          name.equals("convert_tz")
              ? "'+0" + arguments.size() + ":00'"
              : name.startsWith("regexp") ? "'i'" : "'%H'";
      arguments.add(
          arguments.size() < columns
              ? column
              : column.equals("s") ? text : name.equals("sha2") ? "256" : "1");
    }
    String list =
        name.equals("count") && arguments.isEmpty()
            ? "*"
            : String.join(name.equals("trim") ? " from " : ", ", arguments);
    return name
        + "("
        + list
        + ")"
        + (routine.kind() == Routine.Kind.WINDOW ? " over (order by n)" : "");
  }

  private boolean renders(String call, EngineDialect dialect) {
    try {
      lake.render(
          "select "
              + call
              + " from t"
              + (call.startsWith("grouping") ? " group by n with rollup" : ""),
          dialect);
      return true;
    } catch (GatewayException refused) {
      return false;
    }
  }
}
