package io.lakegate.pipeline.explain;

import static io.lakegate.pipeline.explain.Plan.fixed;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans in MySQL's layouts. A lake has no indexes, so every table's access type is {@code ALL}. */
final class MysqlPlans {
  static final List<Column> COLUMNS =
      Stream.of(
              "id select_type table partitions type possible_keys key key_len ref rows filtered Extra"
                  .split(" "))
          .map(
              name ->
                  new Column(
                      name,
                      switch (name) {
                        case "id", "rows" -> DataType.BIGINT;
                        case "filtered" -> DataType.numeric(5, 2);
                        default -> DataType.TEXT;
                      }))
          .toList();

  private MysqlPlans() {}

  static List<List<@Nullable Object>> table(Plan plan) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (PlanNode node : plan.root().all().filter(each -> each.table() != null).toList()) {
      boolean reads = node.inputs().isEmpty();
      rows.add(
          Arrays.asList(
              1L,
              reads ? "SIMPLE" : node.kind().toUpperCase(Locale.ROOT),
              requireNonNull(node.table()).name(),
              null,
              "ALL",
              null,
              null,
              null,
              null,
              reads ? (Object) node.rows() : null,
              reads ? fixed(100, 2) : null,
              details(plan.root(), node)));
    }
    if (rows.isEmpty()) {
      rows.add(
          Arrays.asList(
              1L,
              "SIMPLE",
              null,
              null,
              null,
              null,
              null,
              null,
              null,
              null,
              null,
              "No tables used"));
    }
    return rows;
  }

  private static String details(PlanNode... nodes) {
    return Stream.of(nodes)
        .flatMap(node -> node.details().entrySet().stream())
        .map(detail -> detail.getKey() + ": " + detail.getValue())
        .distinct()
        .collect(joining("; "));
  }

  static String tree(Plan plan) {
    return tree(plan.root(), "", plan.run());
  }

  private static String tree(PlanNode node, String indent, Plan.@Nullable Run run) {
    return "%s-> %s%s%s  (cost=%s rows=%s)%s\n%s"
        .formatted(
            indent,
            node.kind().equals("Seq Scan") ? "Table scan" : node.kind(),
            node.table() == null ? "" : " on " + node.table().name(),
            node.details().isEmpty() ? "" : " (" + details(node) + ")",
            fixed(node.cost(), 2),
            node.rows(),
            run == null
                ? ""
                : " (actual time=%s..%s rows=%s loops=1)"
                    .formatted(fixed(run.firstRowMillis(), 3), fixed(run.millis(), 3), run.rows()),
            node.inputs().stream()
                .map(input -> tree(input, indent + "    ", null))
                .collect(joining()));
  }

  static Map<String, Object> document(Plan plan) {
    List<Map<String, Object>> tables =
        plan.root().all().filter(node -> node.table() != null).map(MysqlPlans::tableOf).toList();
    Map<String, Object> block = new LinkedHashMap<>();
    block.put("select_id", 1);
    block.put("cost_info", Map.of("query_cost", fixed(plan.root().cost(), 2).toPlainString()));
    if (tables.size() > 1) {
      block.put("nested_loop", tables);
    } else {
      block.putAll(tables.isEmpty() ? Map.of("message", "No tables used") : tables.get(0));
    }
    return Map.of("query_block", block);
  }

  private static Map<String, Object> tableOf(PlanNode node) {
    Map<String, Object> table = new LinkedHashMap<>();
    table.put("table_name", requireNonNull(node.table()).name());
    table.put("access_type", "ALL");
    table.put("rows_produced_per_join", node.rows());
    node.details()
        .forEach(
            (label, value) -> table.put(label.toLowerCase(Locale.ROOT).replace(' ', '_'), value));
    return Map.of("table", table);
  }
}
