package io.lakegate.agent.procedure;

import io.lakegate.agent.config.OrderText;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.layout.Layouts;
import io.lakegate.agent.work.Job;
import io.lakegate.agent.work.Proposal;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.scan.IcebergFilters;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** The arguments of {@code rewrite_data_files}, and the files that they choose. */
final class RewriteRequest {
  private final Policy policy;
  private final Optional<OrderText> sortOrder;
  private final boolean sorts;
  private final Optional<ScanFilter> where;
  private final @Nullable Long fileSize;
  private final int minInputFiles;
  private final int groupsAtOnce;
  private final boolean rewriteAll;
  private final boolean declareOrder;
  private final boolean removesDanglingDeletes;
  private final int deleteFileThreshold;
  private final double deleteShare;

  RewriteRequest(Job job, Arguments arguments) {
    Arguments options =
        arguments.options(
            "target-file-size-bytes",
            "min-input-files",
            "rewrite-all",
            "delete-file-threshold",
            "remove-dangling-deletes",
            "partial-progress.enabled",
            "max-concurrent-file-group-rewrites",
            "declare-sort-order");
    policy = job.policy();
    sortOrder = arguments.text("sort_order").map(OrderText::parse);
    String strategy = arguments.text("strategy").orElse(sortOrder.isPresent() ? "sort" : "binpack");
    sorts = strategy.equalsIgnoreCase("sort");
    if (!sorts && !strategy.equalsIgnoreCase("binpack")) {
      throw Arguments.invalid("strategy must be 'binpack' or 'sort', not '" + strategy + "'");
    } else if (!sorts && sortOrder.isPresent()) {
      throw Arguments.invalid("sort_order needs strategy => 'sort'");
    } else if (!options.flag("partial-progress.enabled").orElse(true)) {
      options.refuse("partial-progress.enabled");
    }
    groupsAtOnce = options.count("max-concurrent-file-group-rewrites", 1).orElse(Integer.MAX_VALUE);
    where = arguments.where(job.table());
    fileSize =
        options
            .number("target-file-size-bytes", 1, 16L << 30)
            .or(() -> policy.find(Setting.TARGET_FILE_SIZE))
            .orElse(null);
    minInputFiles = options.count("min-input-files", 1).orElse(policy.get(Setting.MIN_INPUT_FILES));
    rewriteAll = options.flag("rewrite-all").orElse(false);
    declareOrder = options.flag("declare-sort-order").orElse(false);
    removesDanglingDeletes = options.flag("remove-dangling-deletes").orElse(false);
    deleteFileThreshold = options.count("delete-file-threshold", 1).orElse(Integer.MAX_VALUE);
    deleteShare = policy.get(Setting.DELETE_FILES_WARNING).share();
  }

  boolean removesDanglingDeletes() {
    return removesDanglingDeletes;
  }

  Proposal propose(TableFiles table) {
    TableLayout declared = TableLayout.declaredBy(table.table());
    TableLayout order =
        sortOrder
            .map(text -> declared.withOrderOf(text.bind(table.table().schema())))
            .orElseGet(() -> Layouts.standing(table.table(), policy));
    if (sorts && sortOrder.isEmpty() && !order.isOrdered()) {
      throw Arguments.invalid(
          "the table has no sort order, so strategy => 'sort' needs a sort_order");
    }
    boolean isNew = !order.sameOrder(declared);
    boolean declares = isNew && (declareOrder || sortOrder.isEmpty());
    // Files are sized for the order that the table will declare, or they would count as small.
    RewritePlanner planner =
        new RewritePlanner(
            table, isNew && !declares ? declared : order, fileSize, Math.max(2, minInputFiles));
    RewritePlanner sorter = new RewritePlanner(table, order, fileSize, minInputFiles);
    Predicate<DataFile> matches = matcher(table.table(), where);
    List<FileGroup> groups = new ArrayList<>();
    for (PartitionFiles partition : table.partitions()) {
      Optional<FileGroup> begun = sorter.unfinished(partition);
      if (begun.isPresent()) {
        groups.addAll(planner.with(partition, begun, file -> false).stream().toList());
        continue;
      }
      Set<String> chosen = new HashSet<>();
      Optional<FileGroup> needy =
          sorts ? planner.smallAndUnsortedFiles(partition) : planner.allSmallFiles(partition);
      planner
          .withDeletes(partition, needy, deleteShare)
          .ifPresent(group -> group.input().files().forEach(file -> chosen.add(file.location())));
      planner
          .with(
              partition,
              Optional.empty(),
              file ->
                  matches.test(file)
                      && (rewriteAll
                          || (isNew && sorts)
                          || chosen.contains(file.location())
                          || (sorts && !planner.isInOrder(file))
                          || table.deletesOf(file).size() >= deleteFileThreshold))
          .ifPresent(groups::add);
    }
    return new Proposal(
        new RewritePlan(table, order, groups, declares).withGroupsAtOnce(groupsAtOnce),
        isNew || rewriteAll ? Proposal.REQUESTED : null);
  }

  /** Whether a file may hold rows that meet a condition. */
  static Predicate<DataFile> matcher(Table table, Optional<ScanFilter> where) {
    if (where.isEmpty() || table.currentSnapshot() == null) {
      return file -> true;
    }
    Set<String> locations = new HashSet<>();
    Expression filter = IcebergFilters.toExpression(where.get(), table.schema());
    Tables.forEach(
        table.newScan().filter(filter).planFiles(), task -> locations.add(task.file().location()));
    return file -> locations.contains(file.location());
  }
}
