package io.lakegate.pipeline.explain;

import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.sql.Explanation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step of a plan, with its estimates.
 *
 * @param cost in PostgreSQL's units: 1 for each 8 KB that is read, and 0.01 for each row
 * @param table null unless the step reads or changes one
 * @param details further facts, by their labels
 */
public record PlanNode(
    String kind,
    @Nullable TableName table,
    double cost,
    long rows,
    int width,
    Map<String, Object> details,
    List<PlanNode> inputs) {
  private static final double PAGE_BYTES = 8192;
  private static final double ROW_COST = 0.01;

  /** Stands for the rows of a table whose size is unknown, or hidden. */
  private static final long UNKNOWN_ROWS = 1000;

  /**
   * The plan of a whole statement.
   *
   * @param plans one for each scan, or none if the statement has not been planned
   * @param hidesFigures whether sizes would tell the user about rows that a filter hides
   */
  public static PlanNode of(
      Explanation.@Nullable Step step,
      QueryFacts facts,
      List<ScanPlan> plans,
      boolean hidesFigures) {
    PlanNode read =
        step == null
            ? new PlanNode("Result", null, 0, 0, 0, Map.of(), List.of())
            : node(step, facts.scans(), hidesFigures ? List.of() : plans);
    if (facts.written().isEmpty()) {
      return read;
    }
    String verb =
        switch (facts.kind()) {
          case UPDATE -> "Update";
          case DELETE -> "Delete";
          case MERGE -> "Merge";
          default -> "Insert";
        };
    return new PlanNode(verb, facts.written().get(0), read.cost, 0, 0, Map.of(), List.of(read));
  }

  private static PlanNode node(Explanation.Step step, List<TableScan> scans, List<ScanPlan> plans) {
    if (step.scan() >= 0) {
      ScanPlan plan = plans.isEmpty() ? null : plans.get(step.scan());
      return scan(step, scans.get(step.scan()), plan instanceof FileScan ? plan.size() : null);
    }
    List<PlanNode> inputs = step.inputs().stream().map(input -> node(input, scans, plans)).toList();
    long rows = rounded(step, inputs.stream().map(input -> (double) input.rows).toList());
    double cost = inputs.stream().mapToDouble(input -> input.cost + input.rows * ROW_COST).sum();
    return new PlanNode(
        step.kind(), null, cost + rows * ROW_COST, rows, step.width(), Map.of(), inputs);
  }

  private static PlanNode scan(
      Explanation.Step step, TableScan scan, ScanPlan.@Nullable Size size) {
    Map<String, Object> details = new LinkedHashMap<>();
    if (size != null) {
      details.put("Files", size.files());
      if (size.deleteFiles() > 0) {
        details.put("Delete Files", size.deleteFiles());
      }
      details.put("Bytes", size.bytes());
    }
    double stored = size == null ? UNKNOWN_ROWS : size.rows();
    return new PlanNode(
        step.kind(),
        scan.table().name(),
        (size == null ? 0 : size.bytes() / PAGE_BYTES) + stored * ROW_COST,
        rounded(step, List.of(stored)),
        step.width(),
        details,
        List.of());
  }

  /** As in PostgreSQL, no estimate is below one row. */
  private static long rounded(Explanation.Step step, List<Double> inputs) {
    return Math.max(1, Math.round(step.rows().applyAsDouble(inputs)));
  }

  public PlanNode with(String label, Object value) {
    Map<String, Object> more = new LinkedHashMap<>(details);
    more.put(label, value);
    return new PlanNode(kind, table, cost, rows, width, more, inputs);
  }

  Stream<PlanNode> all() {
    return Stream.concat(Stream.of(this), inputs.stream().flatMap(PlanNode::all));
  }
}
