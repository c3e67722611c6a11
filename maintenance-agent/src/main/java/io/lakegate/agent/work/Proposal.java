package io.lakegate.agent.work;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.config.Units;
import io.lakegate.agent.layout.Advice;
import io.lakegate.agent.layout.Layouts;
import io.lakegate.agent.layout.PartitionReach;
import io.lakegate.agent.layout.Workload;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.layout.TableLayout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/**
 * A rewrite that is worth doing.
 *
 * @param why the reason, where the files do not give it: the evidence for a new order, or a request
 * @param advice present if the rewrite is the advisor's
 */
public record Proposal(RewritePlan plan, @Nullable String why, @Nullable Advice advice) {
  public static final String REQUESTED = "as requested";

  private static final String ERASING = "erase-within needs the deletes to be applied";

  /** Bounds the work that a failed commit loses. */
  static final long BYTES_PER_COMMIT = 16L << 30;

  public Proposal(RewritePlan plan, @Nullable String why) {
    this(plan, why, null);
  }

  /** Compacts every partition that needs it, in the standing layout. */
  static Proposal routine(TableFiles table, Policy policy) {
    return new Proposal(
        plan(table, Layouts.standing(table.table(), policy), policy, i -> true, (i, file) -> false),
        null);
  }

  /** Rewrites the files that have deletes, and no others. */
  static Proposal ofDeletes(TableFiles table, Policy policy) {
    TableLayout layout = TableLayout.declaredBy(table.table());
    RewritePlanner planner = Layouts.planner(table, layout, policy);
    List<FileGroup> groups =
        table.partitions().stream()
            .flatMap(
                partition ->
                    planner
                        .with(partition, Optional.empty(), file -> !table.deletesOf(file).isEmpty())
                        .stream())
            .toList();
    return new Proposal(new RewritePlan(table, layout, groups), ERASING);
  }

  /** Merges small files everywhere, and sorts large ones only where reads use the layout. */
  static Proposal forWorkload(
      TableFiles table, Policy policy, Workload workload, Optional<Advice> advice) {
    TableLayout layout =
        advice.map(Advice::layout).orElseGet(() -> Layouts.standing(table.table(), policy));
    PartitionReach reach = new PartitionReach(table);
    BitSet read = new BitSet();
    if (policy.find(Setting.SORT_ORDER).isPresent()) {
      read.set(0, table.partitions().size());
    }
    boolean changes = advice.filter(Advice::isChange).isPresent();
    if (changes && !layout.isOrdered()) {
      read.or(reach.ofReadsOn(id -> true, workload));
    }
    read.or(
        reach.ofReadsOn(
            id -> layout.keyColumns().contains(id) || layout.bloomColumns().contains(id),
            workload));
    Set<String> wasteful = advice.map(Advice::wasteful).orElse(Set.of());
    RewritePlan plan =
        plan(
            table,
            layout,
            policy,
            read::get,
            (i, file) -> changes ? read.get(i) : wasteful.contains(file.location()));
    if (!wasteful.isEmpty() && layout.sameAs(TableLayout.ARRIVAL)) {
      // Unless a size is named, the compactor would copy the very row groups that waste reads.
      int rows = plan.groups().get(0).layout().rowGroupRows();
      plan = new RewritePlan(table, layout.withRowGroupRows(rows), plan.groups(), false);
    }
    return new Proposal(
        plan,
        advice.flatMap(Advice::reason).orElse(null),
        advice.filter(given -> given.forecast().isPresent()).orElse(null));
  }

  /** The tests take the index of a partition. */
  private static RewritePlan plan(
      TableFiles table,
      TableLayout layout,
      Policy policy,
      IntPredicate worthSorting,
      BiPredicate<Integer, DataFile> advised) {
    RewritePlanner planner = Layouts.planner(table, layout, policy);
    List<FileGroup> groups = new ArrayList<>();
    for (int i = 0; i < table.partitions().size(); i++) {
      int index = i;
      PartitionFiles partition = table.partitions().get(i);
      Optional<FileGroup> group =
          worthSorting.test(i)
              ? planner.smallAndUnsortedFiles(partition)
              : planner.smallFiles(partition);
      planner
          .unfinished(partition)
          .or(
              () ->
                  planner.withDeletes(
                      partition,
                      planner.with(partition, group, file -> advised.test(index, file)),
                      policy.get(Setting.DELETE_FILES_WARNING).share()))
          .ifPresent(groups::add);
    }
    return new RewritePlan(table, layout, groups);
  }

  /** Whether a caller asked for these very files. */
  boolean isRequested() {
    return REQUESTED.equals(why);
  }

  /** Whether the slices of a partition must add up to one run. An erasure cannot wait for that. */
  boolean merges() {
    return !ERASING.equals(why);
  }

  Proposal without(Set<String> locations) {
    return with(
        plan.groups().stream()
            .map(
                group ->
                    new FileGroup(
                        group.input().only(file -> !locations.contains(file.location())),
                        group.layout()))
            .filter(group -> !group.input().files().isEmpty())
            .toList());
  }

  boolean isEmpty() {
    return plan.groups().isEmpty();
  }

  Proposal only(Predicate<PartitionFiles> wanted) {
    return with(plan.groups().stream().filter(group -> wanted.test(group.input())).toList());
  }

  Proposal with(List<FileGroup> groups) {
    return new Proposal(plan.with(groups), why, advice);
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
    return with(groups);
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
