package io.lakegate.server.mcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.sql.function.Identifiers;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The tools that find and describe tables. */
final class TableTools {
  private static final int PAGE_TABLES = 200;
  private static final int MAX_OFFSET = 10_000_000;

  private static final Parameter SCHEMA = Parameter.text("schema", "Only this schema.").optional();
  private static final Parameter SEARCH =
      Parameter.text("search", "Only names that contain this, in any case.").optional();
  private static final Parameter OFFSET =
      Parameter.number("offset", "The next_offset of an earlier reply.", 0, 0, MAX_OFFSET);

  private final TableDescriptions descriptions;

  TableTools(TableDescriptions descriptions) {
    this.descriptions = descriptions;
  }

  List<Tool> tools() {
    return List.of(
        new Tool(
            "list_tables",
            "List the tables and views that you may query, spelled as SQL needs them.",
            false,
            List.of(SCHEMA, SEARCH, OFFSET),
            TableTools::list),
        new Tool(
            "describe_table",
            """
            Get a table's columns with their types, comments and masks; its partition and sort \
            columns, on which filters are cheap; its size and health; and how it is often joined.""",
            false,
            List.of(TableNames.TABLE, OFFSET),
            (agent, arguments) ->
                descriptions.describe(
                    agent, arguments.text(TableNames.TABLE), arguments.number(OFFSET))));
  }

  private static ObjectNode list(ToolCaller agent, Arguments arguments) {
    TableNames names = new TableNames(agent);
    Optional<String> schema = arguments.optionalText(SCHEMA);
    String search = arguments.optionalText(SEARCH).orElse("").toLowerCase(Locale.ROOT);
    List<String> found =
        names
            .in(
                name ->
                    schema
                        .map(s -> s.equalsIgnoreCase(name) || s.equals(Identifiers.quoted(name)))
                        .orElse(true))
            .stream()
            .map(names::spell)
            .filter(name -> name.toLowerCase(Locale.ROOT).contains(search))
            .toList();
    ObjectNode reply = Tool.object();
    int offset = arguments.number(OFFSET);
    found.stream().skip(offset).limit(PAGE_TABLES).forEach(reply.putArray("tables")::add);
    reply.put("table_count", found.size());
    return offset + PAGE_TABLES < found.size()
        ? reply.put("next_offset", offset + PAGE_TABLES)
        : reply;
  }
}
