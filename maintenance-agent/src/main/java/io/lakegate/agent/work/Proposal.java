package io.lakegate.agent.work;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.config.Units;
import io.lakegate.agent.layout.KeyChoice;
import io.lakegate.agent.layout.Layouts;
import io.lakegate.agent.layout.PartitionReach;
import io.lakegate.agent.layout.Workload;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.TableFiles;
import io.lakegate.compactor.TableLayout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A rewrite that is worth doing.
 *
 * @param why the reason, where the files do not give it: the evidence for a new order, or a request
 */
public record Proposal(RewritePlan plan, @Nullable String why) {
  public static final String REQUESTED = "as requested";

  /** Bounds the work that a failed commit loses. */
  static final long BYTES_PER_COMMIT = 16L << 30;

  /** Compacts every partition that needs it, in the declared order. */
  static Proposal routine(TableFiles table, Policy policy) {
    BitSet all = new BitSet();
    all.set(0, table.partitions().size());
    return new Proposal(plan(table, Layouts.standing(table.table(), policy), policy, all), null);
  }

  /** Merges small files everywhere, and sorts large ones only where reads use the order. */
  static Proposal forWorkload(
      TableFiles table, Policy policy, Workload workload, Optional<KeyChoice> choice) {
    TableLayout order =
        choice
            .map(KeyChoice::order)
            .map(TableLayout::of)
            .orElse(TableLayout.declaredBy(table.table()));
    PartitionReach reach = new PartitionReach(table);
    BitSet read = new BitSet();
    order.keyColumns().forEach(id -> read.or(reach.ofReadsOn(id, workload)));
    return new Proposal(
        plan(table, order, policy, read), choice.map(KeyChoice::reason).orElse(null));
  }

  private static RewritePlan plan(
      TableFiles table, TableLayout order, Policy policy, BitSet worthSorting) {
    RewritePlanner planner = Layouts.planner(table, order, policy);
    List<FileGroup> groups = new ArrayList<>();
    for (int i = 0; i < table.partitions().size(); i++) {
      PartitionFiles partition = table.partitions().get(i);
      Optional<FileGroup> group =
          worthSorting.get(i)
              ? planner.smallAndUnsortedFiles(partition)
              : planner.smallFiles(partition);
      planner
          .withDeletes(partition, group, policy.get(Setting.DELETE_FILES_WARNING).share())
          .ifPresent(groups::add);
    }
    return new RewritePlan(table, order, groups);
  }

  /** Whether a caller asked for these very files. */
  boolean isRequested() {
    return REQUESTED.equals(why);
  }

  boolean isEmpty() {
    return plan.groups().isEmpty();
  }

  Proposal only(Predicate<PartitionFiles> wanted) {
    return new Proposal(
        plan.with(plan.groups().stream().filter(group -> wanted.test(group.input())).toList()),
        why);
  }

  /** The first groups, up to the one that takes them past some bytes. */
  Proposal first(long maxBytes) {
    List<FileGroup> groups = new ArrayList<>();
    long bytes = 0;
    for (FileGroup group : plan.groups()) {
      if (bytes < maxBytes) {
        groups.add(group);
        bytes += group.input().bytes();
      }
    }
    return new Proposal(plan.with(groups), why);
  }

  Operation operation() {
    return plan.declaresLayout() ? Operation.SORT : Operation.COMPACT;
  }

  List<String> sortKey() {
    return plan.layout().key(plan.start().table().schema());
  }

  String reason() {
    if (why != null) {
      return why;
    }
    int files = plan.files().size();
    int partitions = plan.groups().size();
    return Units.count(files, "file")
        + (partitions == 1 ? "" : " in " + partitions + " partitions")
        + (files == 1 ? " is" : " are")
        + (plan.layout().isOrdered() ? " small or out of the declared order" : " small")
        + (plan.start().deletesOf(plan.files()).isEmpty() ? "" : ", or read with delete files");
  }
}
