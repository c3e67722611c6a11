package io.lakegate.sql;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Slot;
import io.lakegate.sql.tree.Trait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Keeps docs/functions.md true: each cell is what binding and rendering such a call really gives.
 */
class FunctionReferenceTest {
  private static final Path PAGE = Path.of("..", "docs", "functions.md");
  private static final String TABLE_HEAD =
      "| Function or operator | Arguments | DuckDB | Trino | Snowflake |\n| --- | --- | --- | --- | --- |\n";

  /** Tried in turn for arguments that have to be constants. */
  private static final List<String> TEXTS =
      List.of("'day'", "'hour'", "'hex'", "'UTF8'", "'UTC'", "'g'");

  /** These read the system catalogs, which only the server has. */
  private static final String OF_CATALOGS =
      "pg_.*|has_.*|to_reg.*|.*_description|format_type|set_config";

  private final List<Column> columns = new ArrayList<>();

  @Test
  void thePageListsWhatTheTableHolds() throws IOException {
    String rows =
        FunctionTable.POSTGRES.names().stream()
            .filter(name -> !name.matches(OF_CATALOGS))
            .map(this::rows)
            .collect(joining());
    ReferencePage.assertEndsWith(PAGE, TABLE_HEAD, rows);
  }

  /** One row for the overloads that the same engines take. */
  private String rows(String name) {
    Map<String, Set<String>> bySupport = new LinkedHashMap<>();
    for (Routine routine : FunctionTable.POSTGRES.named(name)) {
      String support =
          Stream.of(EngineDialect.values())
              .map(dialect -> support(name, routine, dialect))
              .collect(joining(" | "));
      String signature = routine.signature();
      bySupport
          .computeIfAbsent(support, key -> new LinkedHashSet<>())
          .add(
              signature
                  .substring(signature.indexOf('('), signature.indexOf(')') + 1)
                  .replace("floating", "numeric"));
    }
    return bySupport.entrySet().stream()
        .map(
            row ->
                "| `"
                    + name.replace("|", "\\|")
                    + "` | "
                    + String.join(" ", row.getValue())
                    + " | "
                    + row.getKey()
                    + " |\n")
        .collect(joining());
  }

  private String support(String name, Routine routine, EngineDialect dialect) {
    int count = routine.parameters().size() * (name.endsWith("build_object") ? 2 : 1);
    // Each bit makes one argument a constant; one has to stay a column, or the gateway computes it
    // all.
    boolean onlyConstants = name.matches("current_.*|local.*") || routine.has(Trait.SET_RETURNING);
    for (int constants = 0;
        constants < Math.max(1, (1 << Math.min(count, 4)) - (onlyConstants ? 0 : 1));
        constants++) {
      for (String text : constants == 0 ? TEXTS.subList(0, 1) : TEXTS) {
        if (renders(name, routine, arguments(routine, count, constants, text), dialect)) {
          return constants == 0 ? "yes" : "constants";
        }
      }
    }
    return "no";
  }

  private List<String> arguments(Routine routine, int count, int constants, String text) {
    columns.clear();
    List<String> arguments = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Slot slot = routine.parameter(i);
      DataType type =
          switch (slot.role()) {
            case EXACT ->
                slot.type().equals(DataType.NUMERIC) ? DataType.numeric(12, 2) : slot.type();
            case ARRAY -> DataType.array(DataType.INTEGER);
            default -> DataType.INTEGER;
          };
      columns.add(new Column("a" + i, type));
      String constant =
          type.is(TypeKind.TEXT)
              ? text
              : type.kind().isNumber() || type.is(TypeKind.BOOLEAN)
                  ? "'1'::" + type
                  : type.is(TypeKind.INTERVAL) ? "interval '1 day'" : "'2024-01-01'::" + type;
      String column = i == 0 && routine.name().equals("row_to_json") ? "t" : "a" + i;
      arguments.add((constants >> i & 1) == 1 ? constant : column);
    }
    return arguments;
  }

  private boolean renders(
      String name, Routine routine, List<String> arguments, EngineDialect dialect) {
    int last = arguments.size() - 1;
    String call =
        switch (routine.kind()) {
          case ORDERED_SET ->
              name
                  + "("
                  + String.join(", ", arguments.subList(0, last))
                  + ") within group (order by "
                  + arguments.get(last)
                  + ")";
          case WINDOW -> name + "(" + String.join(", ", arguments) + ") over (order by 1)";
          case AGGREGATE ->
              name + "(" + (arguments.isEmpty() ? "*" : String.join(", ", arguments)) + ")";
          case SCALAR ->
              Character.isLetter(name.charAt(0))
                  ? "\"" + name + "\"(" + String.join(", ", arguments) + ")"
                  : (last == 0 ? "" : arguments.get(0)) + " " + name + " " + arguments.get(last);
        };
    try {
      new Lake()
          .with("t", columns)
          .render(
              "select "
                  + call
                  + " from t"
                  + (name.equals("grouping") ? " group by rollup (a0)" : ""),
              dialect);
      return true;
    } catch (GatewayException refused) {
      return false;
    }
  }
}
