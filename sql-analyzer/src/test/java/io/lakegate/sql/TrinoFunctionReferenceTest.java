package io.lakegate.sql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import io.lakegate.sql.trino.function.TrinoFunctions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Keeps docs/trino-functions.md true. */
class TrinoFunctionReferenceTest {

  @Test
  void thePageListsWhatTheTableHolds() throws IOException {
    Map<String, TreeSet<String>> groups =
        TrinoFunctions.listed().stream()
            .collect(
                groupingBy(
                    function -> function.group(),
                    TreeMap::new,
                    mapping(function -> function.name(), toCollection(TreeSet::new))));

    ReferencePage.assertEndsWith(
        Path.of("..", "docs", "trino-functions.md"),
        "| Group | Functions |\n| --- | --- |\n",
        groups.entrySet().stream()
            .map(
                group ->
                    "| " + group.getKey() + " | `" + String.join("` `", group.getValue()) + "` |\n")
            .collect(joining()));
  }
}
