package io.lakegate.agent.procedure;

import io.lakegate.agent.work.Job;
import io.lakegate.agent.work.Steps;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A procedure's signature and its work on a table.
 *
 * @param parameters in Spark's order; {@code dry_run} comes last where Spark has none
 */
record Procedure(String name, List<String> parameters, List<Column> columns, Body body) {
  interface Body {
    List<List<@Nullable Object>> run(Steps steps, Job job, Arguments arguments);
  }

  static List<String> parameters(String names) {
    List<String> all = new ArrayList<>(List.of(names.split(" ", -1)));
    if (!all.contains("dry_run")) {
      all.add("dry_run");
    }
    return all;
  }

  static List<Column> columns(DataType type, String names) {
    return Stream.of(names.split(" ", -1)).map(name -> new Column(name, type)).toList();
  }

  static List<List<@Nullable Object>> row(@Nullable Object... values) {
    return List.of(Arrays.asList(values));
  }
}
