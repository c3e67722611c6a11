package io.lakegate.pipeline.explain;

import static io.lakegate.pipeline.explain.Plan.fixed;

import io.lakegate.sql.Explanation;
import io.lakegate.sql.function.Identifiers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans in PostgreSQL's layout and words, which tools parse. */
final class PostgresPlans {
  private static final Set<String> CHANGES = Set.of("Insert", "Update", "Delete", "Merge");

  private PostgresPlans() {}

  static List<String> lines(Plan plan) {
    List<String> lines = new ArrayList<>();
    addLines(plan.root(), "", plan.run(), plan.options(), lines);
    summary(plan).forEach((label, millis) -> lines.add(label + ": " + millis + " ms"));
    return lines;
  }

  private static void addLines(
      PlanNode node,
      String prefix,
      Plan.@Nullable Run run,
      Explanation.Options options,
      List<String> lines) {
    StringBuilder line = new StringBuilder(prefix).append(node.kind());
    if (node.table() != null) {
      line.append(" on ")
          .append(options.verbose() ? Identifiers.quoted(node.table().schema()) + "." : "")
          .append(Identifiers.quoted(node.table().name()));
    }
    if (options.costs()) {
      line.append(
          "  (cost=0.00..%s rows=%s width=%s)"
              .formatted(fixed(node.cost(), 2), node.rows(), node.width()));
    }
    if (run != null) {
      String time = "time=" + fixed(run.firstRowMillis(), 3) + ".." + fixed(run.millis(), 3) + " ";
      line.append(
          " (actual " + (options.timing() ? time : "") + "rows=" + run.rows() + " loops=1)");
    }
    lines.add(line.toString());
    String indent = " ".repeat(prefix.length() + 2);
    node.details().forEach((label, value) -> lines.add(indent + label + ": " + value));
    node.inputs().forEach(input -> addLines(input, indent + "->  ", null, options, lines));
  }

  static Map<String, Object> document(Plan plan) {
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("Plan", fields(plan.root(), plan.run(), plan.options()));
    document.putAll(summary(plan));
    return document;
  }

  private static Map<String, Object> fields(
      PlanNode node, Plan.@Nullable Run run, Explanation.Options options) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("Node Type", node.kind());
    if (CHANGES.contains(node.kind())) {
      fields.put("Node Type", "ModifyTable");
      fields.put("Operation", node.kind());
    }
    if (node.table() != null) {
      fields.put("Relation Name", node.table().name());
      if (options.verbose()) {
        fields.put("Schema", node.table().schema());
      }
      fields.put("Alias", node.table().name());
    }
    if (options.costs()) {
      fields.put("Startup Cost", fixed(0, 2));
      fields.put("Total Cost", fixed(node.cost(), 2));
      fields.put("Plan Rows", node.rows());
      fields.put("Plan Width", node.width());
    }
    if (run != null) {
      if (options.timing()) {
        fields.put("Actual Startup Time", fixed(run.firstRowMillis(), 3));
        fields.put("Actual Total Time", fixed(run.millis(), 3));
      }
      fields.put("Actual Rows", run.rows());
      fields.put("Actual Loops", 1);
    }
    fields.putAll(node.details());
    if (!node.inputs().isEmpty()) {
      fields.put(
          "Plans", node.inputs().stream().map(input -> fields(input, null, options)).toList());
    }
    return fields;
  }

  private static Map<String, Object> summary(Plan plan) {
    Map<String, Object> times = new LinkedHashMap<>();
    if (plan.options().summary()) {
      times.put("Planning Time", fixed(plan.planningMillis(), 3));
      if (plan.run() != null) {
        times.put("Execution Time", fixed(plan.run().millis(), 3));
      }
    }
    return times;
  }
}
