package io.lakegate.compactor;

import io.lakegate.compactor.KeyRanges.Range;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.RunName;
import io.lakegate.lake.layout.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;

/**
 * Cuts a plan down to what one commit can take on. Every slice is an ordinary rewrite of whole
 * files, verified and committed by itself, so the table has each row once between any two.
 *
 * <p>A sort goes in passes. Each takes the files that are nearest in the order, a slice at a time,
 * and writes small files of narrower ranges. The last also takes along the end of its previous
 * slice, where later files reach into that, and so leaves files that do not overlap.
 */
public final class RewriteSlicer {
  /** A slice has this many of the files between two passes. */
  private static final int FILES_PER_SLICE = 64;

  /** A pass makes at least this many times fewer files overlap. */
  private static final int NARROWING = 16;

  /** The last pass needs room for new files beside the end that it takes along. */
  private static final int ENDS_PER_SLICE = 4;

  /**
   * A sort holds a row in this many bytes for each column, or in this many times its stored size.
   */
  private static final int SORTED_COLUMN_BYTES = 12;

  private static final int SORTED_GROWTH = 4;

  /**
   * The bounds of a commit, in bytes.
   *
   * @param wanted of old files; a slice may go beyond it, since files are taken whole
   * @param room the memory and the disk that a sort has
   */
  public record Limits(long wanted, long room) {}

  private final RewritePlan plan;
  private final TableFiles table;
  private final TableLayout layout;
  private final Limits limits;
  private final KeyRanges keys;

  public RewriteSlicer(RewritePlan plan, Limits limits) {
    this.plan = plan;
    this.table = plan.start();
    this.layout = plan.layout();
    this.limits = limits;
    this.keys = new KeyRanges(layout.order(), table.table().schema());
  }

  /** Whether some partition of a table is half sorted, in any order. */
  public static boolean isUnderWay(Map<String, String> properties) {
    return SortPass.anyIn(properties);
  }

  /** The same, in one order. */
  public static boolean isUnderWay(TableFiles table, TableLayout layout) {
    return table.partitions().stream()
        .anyMatch(each -> SortPass.of(table, each, layout).isPresent());
  }

  /** Whether the plan goes on with a sort that has begun. */
  public boolean resumes() {
    return plan.groups().stream().anyMatch(group -> stored(group).isPresent());
  }

  private Optional<SortPass> stored(FileGroup group) {
    return SortPass.of(table, group.input(), layout);
  }

  /**
   * The plan's groups that need no cutting, or else the next slice of its first.
   *
   * @param merges false if a group's slices need not add up to one run
   */
  public RewritePlan next(boolean merges) {
    List<FileGroup> whole = plan.groups().stream().filter(group -> !cuts(group)).toList();
    if (!whole.isEmpty()) {
      return plan.with(whole);
    }
    FileGroup group = plan.groups().get(0);
    return pass(group)
        .filter(pass -> merges)
        .map(pass -> next(group, pass))
        .orElseGet(() -> nextByItself(group));
  }

  /** Whether the group takes several commits, or ends a sort that did. */
  private boolean cuts(FileGroup group) {
    long bytes = group.input().bytes();
    return stored(group).isPresent()
        || (bytes > sliceBytes(group) && group.input().files().size() > 1)
        || bytes > sortable(group);
  }

  /** The room that the largest of some groups is taken to need. */
  public long roomFor(List<FileGroup> groups) {
    return groups.stream()
        .mapToLong(group -> (long) ((double) group.input().bytes() * growth(group.input())))
        .max()
        .orElse(0);
  }

  /** About how many bytes all of the plan's slices will rewrite. */
  public long expectedBytes() {
    return plan.groups().stream().mapToLong(this::expectedBytes).sum();
  }

  private long expectedBytes(FileGroup group) {
    SortPass pass = cuts(group) ? pass(group).orElse(null) : null;
    if (pass == null) {
      return group.input().bytes();
    }
    PartitionFiles left = group.input().only(pass::reads);
    long all = group.input().bytes();
    long sortable = sortable(group);
    return left.only(file -> mustSplit(file, pass, sortable)).bytes()
        + left.bytes()
        + all * (pass.passes() - pass.number())
        // The ends that are taken along.
        + (layout.curve() == null ? (pass.isLast() ? left.bytes() : all) / ENDS_PER_SLICE : 0);
  }

  /** Such a slice fills at least one new file, or small files would never become fewer. */
  private RewritePlan nextByItself(FileGroup group) {
    List<DataFile> left = inOrder(group.input().files());
    List<DataFile> files =
        first(left, Math.max(sliceBytes(group), group.layout().fileSize()), true);
    long sortable = sortable(group);
    boolean tooLarge = files.stream().anyMatch(file -> file.fileSizeInBytes() > sortable);
    return plan.slice(
        new FileGroup(group.input().only(files), group.layout()),
        tooLarge ? unsorted(group.layout()) : layout,
        RunName.fresh(),
        new RewriteSlice(layout, null, null, share(files, left)));
  }

  /** Unless a size is named, row groups would be copied as they are. */
  private static TableLayout unsorted(FileLayout sizes) {
    return TableLayout.ARRIVAL.withRowGroupRows(sizes.rowGroupRows());
  }

  /** Empty if the files need no merging, or their rows go to other partitions. */
  private Optional<SortPass> pass(FileGroup group) {
    PartitionFiles files = group.input();
    Optional<SortPass> stored = stored(group);
    if (stored.isPresent()) {
      return stored.map(pass -> settled(pass.within(limits.room()), group));
    } else if (!layout.isOrdered()
        || files.spec().specId() != table.table().spec().specId()
        || isOneRunOfSmallFiles(group)) {
      return Optional.empty();
    }
    double slices = Math.max(2, files.bytes() / (double) sliceBytes(group));
    LongSummaryStatistics commits =
        files.files().stream().mapToLong(SortPass::commit).summaryStatistics();
    SortPass first =
        new SortPass(
            SortPass.hash(layout),
            1,
            1 + (int) Math.ceil(Math.log(slices) / Math.log(NARROWING)),
            RunName.fresh(),
            RunName.fresh(),
            commits.getMin(),
            commits.getMax(),
            limits.room());
    return Optional.of(settled(first, group));
  }

  private boolean isOneRunOfSmallFiles(FileGroup group) {
    PartitionFiles files = group.input();
    long sortable = sortable(group);
    return files.files().stream()
            .allMatch(
                file -> layout.isOrderOf(file, table.table()) && file.fileSizeInBytes() <= sortable)
        && new SortedRuns(table.table(), layout).of(files).size() == 1;
  }

  /**
   * A pass that has yet to begin: it follows one with nothing left to read, and is the last if its
   * files hardly overlap, or have no bounds to merge by.
   */
  private SortPass settled(SortPass pass, FileGroup group) {
    PartitionFiles files = group.input();
    List<DataFile> left = files.only(pass::reads).files();
    boolean begun = files.files().stream().anyMatch(pass::wrote);
    if (left.isEmpty() && begun && !pass.isLast()) {
      return settled(pass.next(), group);
    }
    boolean shallow =
        keys.of(left).map(keys::deepest).orElse(0L) <= sliceBytes(group) / ENDS_PER_SLICE;
    return !begun && layout.curve() == null && shallow ? pass.asLast() : pass;
  }

  private RewritePlan next(FileGroup group, SortPass pass) {
    PartitionFiles all = group.input();
    List<DataFile> left = inOrder(all.only(pass::reads).files());
    String property = SortPass.key(all);
    long bytes = sliceBytes(group);
    FileLayout between = FileLayout.of(all.volume(), layout, Math.max(1, bytes / FILES_PER_SLICE));
    long sortable = sortable(group);
    for (DataFile file : left) {
      if (mustSplit(file, pass, sortable)) {
        return plan.slice(
            new FileGroup(all.only(List.of(file)), between),
            unsorted(between),
            pass.input(),
            new RewriteSlice(
                layout, property, pass.text(), "cuts up a file that is too large to sort"));
      }
    }
    List<DataFile> files =
        new ArrayList<>(pass.isLast() ? end(all.only(pass::wrote), left, bytes) : List.of());
    List<DataFile> taken = first(left, bytes - Tables.bytes(files), false);
    files.addAll(taken);
    boolean done = pass.isLast() && taken.size() == left.size();
    long largest = bytes / ENDS_PER_SLICE;
    FileLayout sizes =
        pass.isLast()
            ? new FileLayout(
                Math.max(1, Math.min(group.layout().fileSize(), largest)),
                group.layout().rowGroupRows())
            : between;
    String words =
        "%s in pass %s of %s".formatted(share(taken, left), pass.number(), pass.passes());
    return plan.slice(
        new FileGroup(all.only(files), sizes),
        layout,
        pass.output(),
        new RewriteSlice(layout, property, done ? null : pass.text(), words));
  }

  private static boolean mustSplit(DataFile file, SortPass pass, long sortable) {
    return file.fileSizeInBytes() > sortable && !SortPass.isOf(pass.input(), file);
  }

  /** The pass's own files that the rest reach into, unless they would fill the slice. */
  private List<DataFile> end(PartitionFiles written, List<DataFile> left, long sliceBytes) {
    List<Range> rest = keys.of(left).orElse(List.of());
    List<DataFile> end =
        keys.of(written.files()).orElse(List.of()).stream()
            .filter(done -> !rest.isEmpty() && keys.compare(done.end(), rest.get(0).start()) > 0)
            .map(Range::file)
            .toList();
    return Tables.bytes(end) <= sliceBytes - sliceBytes / ENDS_PER_SLICE ? end : List.of();
  }

  private List<DataFile> inOrder(List<DataFile> files) {
    Curve curve = layout.curve();
    return curve != null
        ? CurveNeighbours.nearestFirst(files, curve, table.table().schema())
        : keys.of(files).map(all -> all.stream().map(Range::file).toList()).orElse(files);
  }

  /**
   * At least one. With {@code reach}, up to the file that passes the bytes, and else short of it.
   */
  private static List<DataFile> first(List<DataFile> files, long bytes, boolean reach) {
    int count = 0;
    long sum = 0;
    while (count < files.size()
        && (count == 0 || sum + (reach ? 0 : files.get(count).fileSizeInBytes()) <= bytes)) {
      sum += files.get(count++).fileSizeInBytes();
    }
    return files.subList(0, count);
  }

  private static String share(List<DataFile> taken, List<DataFile> left) {
    return "takes " + taken.size() + " of " + left.size() + " files";
  }

  /** A budget does not make a slice smaller than one new file. */
  private long sliceBytes(FileGroup group) {
    long wanted = Math.max(limits.wanted(), group.layout().fileSize());
    return Math.max(1, Math.min(wanted, sortable(group)));
  }

  /** The bytes of a group's files that there is room to sort. */
  private long sortable(FileGroup group) {
    long room = Math.min(limits.room(), stored(group).map(SortPass::room).orElse(Long.MAX_VALUE));
    return layout.isOrdered() ? (long) ((double) room / growth(group.input())) : Long.MAX_VALUE;
  }

  /** How many times their stored size some files are taken to need in a sort. */
  private double growth(PartitionFiles files) {
    double columns = table.table().schema().columns().size() + 1.0;
    double rowBytes = (double) Math.max(1, files.bytes()) / (double) Math.max(1, files.rows());
    return Math.max(SORTED_GROWTH, SORTED_COLUMN_BYTES * columns / rowBytes);
  }
}
