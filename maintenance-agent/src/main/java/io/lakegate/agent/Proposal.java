package io.lakegate.agent;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.layout.KeyChoice;
import io.lakegate.agent.layout.PartitionReach;
import io.lakegate.agent.layout.Workload;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.TableFiles;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.SortOrder;
import org.jspecify.annotations.Nullable;

/**
 * A rewrite that is worth doing.
 *
 * @param evidence why the plan's order was chosen, when it is a new one
 */
record Proposal(RewritePlan plan, @Nullable String evidence) {
  /** Bounds the work that a failed commit loses. Further partitions wait for the next pass. */
  private static final long BYTES_PER_COMMIT = 16L << 30;

  /** Compacts every partition that needs it, in the declared order. */
  static Proposal routine(TableFiles table, Policy policy) {
    SortOrder order = table.table().sortOrder();
    BitSet all = new BitSet();
    all.set(0, table.partitions().size());
    return new Proposal(plan(table, order, policy, all), null);
  }

  /** Merges small files everywhere, and sorts large ones only where reads use the order. */
  static Proposal forWorkload(
      TableFiles table, Policy policy, Workload workload, Optional<KeyChoice> choice) {
    SortOrder order = choice.map(KeyChoice::order).orElse(table.table().sortOrder());
    PartitionReach reach = new PartitionReach(table);
    BitSet read = new BitSet();
    order.fields().forEach(field -> read.or(reach.ofReadsOn(field.sourceId(), workload)));
    return new Proposal(
        plan(table, order, policy, read), choice.map(KeyChoice::reason).orElse(null));
  }

  static RewritePlanner planner(TableFiles table, SortOrder order, Policy policy) {
    return new RewritePlanner(
        table, order, policy.targetFileSize(), policy.minInputFilesOrDefault());
  }

  private static RewritePlan plan(
      TableFiles table, SortOrder order, Policy policy, BitSet worthSorting) {
    RewritePlanner planner = planner(table, order, policy);
    List<FileGroup> groups = new ArrayList<>();
    for (int i = 0; i < table.partitions().size(); i++) {
      PartitionFiles partition = table.partitions().get(i);
      (worthSorting.get(i)
              ? planner.smallAndUnsortedFiles(partition)
              : planner.smallFiles(partition))
          .ifPresent(groups::add);
    }
    return new RewritePlan(table, order, groups);
  }

  boolean isEmpty() {
    return plan.groups().isEmpty();
  }

  /** As many of the ready partitions as fit in one commit. */
  Proposal nextCommit(Predicate<PartitionFiles> ready) {
    List<FileGroup> groups = new ArrayList<>();
    long bytes = 0;
    for (FileGroup group : plan.groups()) {
      if (bytes < BYTES_PER_COMMIT && ready.test(group.input())) {
        groups.add(group);
        bytes += group.input().bytes();
      }
    }
    return new Proposal(new RewritePlan(plan.start(), plan.order(), groups), evidence);
  }

  Operation operation() {
    return plan.declaresOrder() ? Operation.SORT : Operation.COMPACT;
  }

  List<String> sortKey() {
    SortOrder order = plan.order();
    return order.fields().stream()
        .map(field -> String.valueOf(order.schema().findColumnName(field.sourceId())))
        .toList();
  }

  String reason() {
    if (evidence != null) {
      return evidence;
    }
    int files = plan.files().size();
    int partitions = plan.groups().size();
    return files
        + (files == 1 ? " file" : " files")
        + (partitions == 1 ? "" : " in " + partitions + " partitions")
        + (files == 1 ? " is" : " are")
        + (plan.order().isSorted() ? " small or out of the declared order" : " small");
  }
}
