package io.lakegate.compactor;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SortOrder;

/**
 * What one commit replaces.
 *
 * @param start the state of the table that the groups were chosen from
 * @param order the order of the output, which the commit declares unless the table already does;
 *     when unsorted, rows keep their order of arrival
 */
public record RewritePlan(TableFiles start, SortOrder order, List<FileGroup> groups) {
  public List<DataFile> files() {
    return groups.stream().flatMap(group -> group.input().files().stream()).toList();
  }

  public boolean declaresOrder() {
    return !order.sameOrder(start.metadata().sortOrder());
  }
}
