package io.lakegate.agent.layout;

import io.lakegate.agent.store.LayoutOutcome;
import io.lakegate.lake.layout.TableLayout;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;

/**
 * What the agent has done to a table's layout, and how it turned out.
 *
 * @param changes oldest first
 * @param rejections the rewrites that a simulation spoke against
 * @param lastRewrite when the last one began, of any kind
 * @param outcomes newest first
 */
public record LayoutHistory(
    List<Step> changes, List<Step> rejections, Instant lastRewrite, List<LayoutOutcome> outcomes) {
  private static final int MAX_DOUBLINGS = 6;
  private static final int OUTCOMES_WEIGHED = 5;
  private static final double MAX_CORRECTION = 4;

  /** A repair that leaves more of the bytes than this has failed. */
  private static final double NO_BETTER = 0.9;

  /** An order, as an event spells it, at a time. */
  public record Step(Instant at, List<String> key) {}

  Instant lastChange() {
    return changes.isEmpty() ? Instant.MIN : changes.get(changes.size() - 1).at();
  }

  /**
   * Whether a layout would take the table back towards one that it has left, too soon. The wait
   * doubles with every change, so a workload that swings ends up with one layout.
   */
  boolean bars(TableLayout layout, Table table, Duration coolDown, Instant now) {
    int doublings = Math.max(0, Math.min(MAX_DOUBLINGS, changes.size() - 2));
    if (!now.isBefore(lastChange().plus(coolDown.multipliedBy(1L << doublings)))) {
      return false;
    }
    TableLayout present = TableLayout.declaredBy(table);
    Set<Integer> added = served(layout);
    added.removeAll(served(present));
    List<String> key = layout.key(table.schema());
    boolean wasLeft =
        key.equals(present.key(table.schema()))
            ? added.isEmpty()
            : !layout.isOrdered() || hasLeft(layout, table);
    return wasLeft
        || table.sortOrders().values().stream()
            .filter(SortOrder::isSorted)
            .anyMatch(former -> added.contains(former.fields().get(0).sourceId()));
  }

  /** Whether the table has had the layout's order, and left it. */
  boolean hasLeft(TableLayout layout, Table table) {
    List<String> key = layout.key(table.schema());
    return !layout.sameOrder(TableLayout.declaredBy(table))
        && changes.stream().anyMatch(step -> step.key().equals(key));
  }

  boolean rejects(TableLayout layout, Table table, Duration coolDown, Instant now) {
    List<String> key = List.of(LayoutDescription.of(layout, table.schema()).order());
    return rejections.stream()
        .anyMatch(step -> step.key().equals(key) && now.isBefore(step.at().plus(coolDown)));
  }

  /** Whether a repair has lately brought nothing, which another would only repeat. */
  boolean barsRepairs(Duration coolDown, Instant now) {
    return outcomes.stream()
        .anyMatch(
            outcome ->
                outcome.kind() == LayoutOutcome.Kind.REPAIR
                    && outcome.bytesRealised() > NO_BETTER * outcome.bytesBefore()
                    && now.isBefore(outcome.at().plus(coolDown)));
  }

  /**
   * By how much the model's bytes have had to be multiplied: for this kind of layout if the table
   * has had one, or else for any.
   */
  double correction(TableLayout layout) {
    List<LayoutOutcome> any =
        outcomes.stream().filter(outcome -> outcome.kind() != LayoutOutcome.Kind.REPAIR).toList();
    List<LayoutOutcome> alike =
        any.stream().filter(outcome -> outcome.kind() == LayoutOutcome.Kind.of(layout)).toList();
    double meanLog =
        (alike.isEmpty() ? any : alike)
            .stream()
                .limit(OUTCOMES_WEIGHED)
                .mapToDouble(
                    past ->
                        Math.log(past.correction() * past.predictedGain() / past.realisedGain()))
                .average()
                .orElse(0);
    return Collections.min(
        List.of(MAX_CORRECTION, Math.max(1 / MAX_CORRECTION, Math.exp(meanLog))));
  }

  private static Set<Integer> served(TableLayout layout) {
    Set<Integer> columns = new HashSet<>(layout.keyColumns());
    columns.addAll(layout.bloomColumns());
    return columns;
  }
}
