package io.lakegate.compactor;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SortOrder;

/**
 * What one commit replaces.
 *
 * @param start the state of the table that the groups were chosen from
 * @param order the order of the output; when unsorted, rows keep their order of arrival
 * @param declaresOrder whether the commit also makes that the table's sort order
 */
public record RewritePlan(
    TableFiles start, SortOrder order, List<FileGroup> groups, boolean declaresOrder) {
  /** A plan that declares its order, unless the table already does. */
  public RewritePlan(TableFiles start, SortOrder order, List<FileGroup> groups) {
    this(start, order, groups, !order.sameOrder(start.metadata().sortOrder()));
  }

  public List<DataFile> files() {
    return groups.stream().flatMap(group -> group.input().files().stream()).toList();
  }

  public RewritePlan with(List<FileGroup> others) {
    return new RewritePlan(start, order, others, declaresOrder);
  }
}
