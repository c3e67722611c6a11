package io.lakegate.agent.procedure;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.work.Job;
import io.lakegate.agent.work.Proposal;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.scan.IcebergFilters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The arguments of {@code rewrite_data_files}, and the files that they choose. */
final class RewriteRequest {
  private static final Pattern TERM =
      Pattern.compile(
          "\\G\\s*(?:\"((?:[^\"]|\"\")++)\"|`([^`]++)`|([^\\s,\"`()]++))(?:\\s+(asc|desc))?(?:\\s+nulls\\s+(first|last))?\\s*(,|\\z)",
          Pattern.CASE_INSENSITIVE);

  private final Optional<String> sortOrder;
  private final boolean sorts;
  private final Optional<ScanFilter> where;
  private final @Nullable Long fileSize;
  private final int minInputFiles;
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
    Policy policy = job.policy();
    sortOrder = arguments.text("sort_order");
    String strategy = arguments.text("strategy").orElse(sortOrder.isPresent() ? "sort" : "binpack");
    sorts = strategy.equalsIgnoreCase("sort");
    if (!sorts && !strategy.equalsIgnoreCase("binpack")) {
      throw Arguments.invalid("strategy must be 'binpack' or 'sort', not '" + strategy + "'");
    } else if (!sorts && sortOrder.isPresent()) {
      throw Arguments.invalid("sort_order needs strategy => 'sort'");
    } else if (!options.flag("partial-progress.enabled").orElse(true)) {
      options.refuse("partial-progress.enabled");
    }
    options.count(
        "max-concurrent-file-group-rewrites", 1); // Groups go one at a time, which meets any bound.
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
    SortOrder declared = table.table().sortOrder();
    SortOrder order = sortOrder.map(text -> parse(text, table.table().schema())).orElse(declared);
    if (sorts && order.isUnsorted()) {
      throw Arguments.invalid(
          "the table has no sort order, so strategy => 'sort' needs a sort_order");
    }
    boolean isNew = !order.sameOrder(declared);
    // Files are sized for the order that the table will declare, or they would count as small.
    RewritePlanner planner =
        new RewritePlanner(
            table, isNew && !declareOrder ? declared : order, fileSize, Math.max(2, minInputFiles));
    Predicate<DataFile> matches = matcher(table.table(), where);
    List<FileGroup> groups = new ArrayList<>();
    for (PartitionFiles partition : table.partitions()) {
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
                          || isNew
                          || chosen.contains(file.location())
                          || (sorts && !planner.isInOrder(file))
                          || table.deletesOf(file).size() >= deleteFileThreshold))
          .ifPresent(groups::add);
    }
    return new Proposal(
        new RewritePlan(table, order, groups, isNew && declareOrder),
        isNew || rewriteAll ? "as requested" : null);
  }

  /** Whether a file may hold rows that meet a condition. */
  static Predicate<DataFile> matcher(Table table, Optional<ScanFilter> where) {
    if (where.isEmpty() || table.currentSnapshot() == null) {
      return file -> true;
    }
    Set<String> locations = new HashSet<>();
    try (CloseableIterable<FileScanTask> tasks =
        table
            .newScan()
            .filter(IcebergFilters.toExpression(where.get(), table.schema()))
            .planFiles()) {
      tasks.forEach(task -> locations.add(task.file().location()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file -> locations.contains(file.location());
  }

  /** Nulls come first when ascending and last when descending, as in Spark and in Iceberg. */
  private static SortOrder parse(String text, Schema schema) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    Matcher term = TERM.matcher(text);
    while (term.find()) {
      String name =
          term.group(1) != null
              ? term.group(1).replace("\"\"", "\"")
              : term.group(term.group(2) != null ? 2 : 3);
      NestedField column = schema.asStruct().field(name);
      column =
          column == null && term.group(3) != null
              ? schema.asStruct().caseInsensitiveField(name)
              : column;
      if (column == null) {
        throw new GatewayException(
            ErrorCode.UNDEFINED_COLUMN,
            "sort_order: the table has no top-level column \"" + name + "\"");
      } else if (!column.type().isPrimitiveType()) {
        throw Arguments.invalid("sort_order: column \"" + name + "\" has a nested type");
      }
      boolean descending = "desc".equalsIgnoreCase(term.group(4));
      boolean nullsLast =
          term.group(5) == null ? descending : term.group(5).equalsIgnoreCase("last");
      order.sortBy(
          column.name(),
          descending ? SortDirection.DESC : SortDirection.ASC,
          nullsLast ? NullOrder.NULLS_LAST : NullOrder.NULLS_FIRST);
      if (term.group(6).isEmpty()) {
        return order.build();
      }
    }
    throw new GatewayException(
            text.contains("(")
                ? ErrorCode.FEATURE_NOT_SUPPORTED
                : ErrorCode.INVALID_PARAMETER_VALUE,
            "sort_order '"
                + text
                + "' is not a list of columns; transforms and zorder are not supported")
        .withHint("Write it like 'a, b DESC NULLS FIRST'.");
  }
}
