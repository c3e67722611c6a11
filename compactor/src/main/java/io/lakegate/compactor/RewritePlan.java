package io.lakegate.compactor;

import io.lakegate.lake.layout.RunName;
import io.lakegate.lake.layout.TableLayout;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/**
 * What one commit replaces.
 *
 * @param start the state of the table that the groups were chosen from
 * @param layout of the output
 * @param declaresLayout whether the commit also makes that the table's layout
 * @param branch takes the commit; any but main must have begun at {@code start}'s snapshot
 * @param groupsAtOnce the most groups that are written side by side
 * @param run names the new files
 * @param slice null unless this is a part of a larger rewrite
 */
public record RewritePlan(
    TableFiles start,
    TableLayout layout,
    List<FileGroup> groups,
    boolean declaresLayout,
    String branch,
    int groupsAtOnce,
    RunName run,
    @Nullable RewriteSlice slice) {

  public RewritePlan(
      TableFiles start,
      TableLayout layout,
      List<FileGroup> groups,
      boolean declaresLayout,
      String branch) {
    this(start, layout, groups, declaresLayout, branch, Integer.MAX_VALUE, RunName.fresh(), null);
  }

  public RewritePlan(
      TableFiles start, TableLayout layout, List<FileGroup> groups, boolean declaresLayout) {
    this(start, layout, groups, declaresLayout, SnapshotRef.MAIN_BRANCH);
  }

  /** A plan that declares its layout, unless the table already does. */
  public RewritePlan(TableFiles start, TableLayout layout, List<FileGroup> groups) {
    this(start, layout, groups, !layout.sameAs(TableLayout.declaredBy(start.table())));
  }

  public List<DataFile> files() {
    return groups.stream().flatMap(group -> group.input().files().stream()).toList();
  }

  /** Ends the name of each new file, before the extension. */
  String fileSuffix() {
    return goal().isOrdered() ? run.fileSuffix(layout) : "";
  }

  /** The layout that the files will have in the end, and that a commit may declare. */
  TableLayout goal() {
    return slice == null ? layout : slice.goal();
  }

  RewritePlan slice(FileGroup group, TableLayout written, RunName name, RewriteSlice part) {
    return new RewritePlan(start, written, List.of(group), declaresLayout, branch, 1, name, part);
  }

  public RewritePlan with(List<FileGroup> others) {
    return new RewritePlan(start, layout, others, declaresLayout, branch, groupsAtOnce, run, slice);
  }

  public RewritePlan withGroupsAtOnce(int most) {
    return new RewritePlan(start, layout, groups, declaresLayout, branch, most, run, slice);
  }
}
