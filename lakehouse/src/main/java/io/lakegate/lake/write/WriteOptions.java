package io.lakegate.lake.write;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.layout.OrderTerm;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/**
 * The shape of the files to write.
 *
 * @param targetFileBytes files are cut at the row group nearest to an even share of at most this
 * @param rowGroupRows rows in the unit that readers skip; DuckDB rounds up to a multiple of 2,048,
 *     and wide rows get fewer
 * @param sortOrder recorded on each file: the caller's promise about the order of the rows
 * @param bloomColumns field ids that get Bloom filters, beyond those that the table asks for
 * @param fileSuffix goes into each file's name, before the extension
 * @param expectedBytes about what all the files will take, or {@link Long#MAX_VALUE} if unknown
 * @param sortKeys the order to put the rows in; none to keep the query's
 */
public record WriteOptions(
    long targetFileBytes,
    int rowGroupRows,
    SortOrder sortOrder,
    Set<Integer> bloomColumns,
    String fileSuffix,
    long expectedBytes,
    List<OrderTerm> sortKeys) {
  public static final int DEFAULT_ROW_GROUP_ROWS = 122_880;

  public WriteOptions {
    if (targetFileBytes < 1 || rowGroupRows < 1) {
      throw new GatewayException(
          ErrorCode.INVALID_PARAMETER_VALUE, "the sizes of files and row groups must be positive");
    }
  }

  public WriteOptions(
      long targetFileBytes,
      int rowGroupRows,
      SortOrder sortOrder,
      Set<Integer> bloomColumns,
      String fileSuffix,
      long expectedBytes) {
    this(
        targetFileBytes,
        rowGroupRows,
        sortOrder,
        bloomColumns,
        fileSuffix,
        expectedBytes,
        List.of());
  }

  public WriteOptions(long targetFileBytes, int rowGroupRows, SortOrder sortOrder) {
    this(targetFileBytes, rowGroupRows, sortOrder, Set.of(), "", Long.MAX_VALUE);
  }

  /**
   * Has the rows sorted as they are written, which is much quicker than an {@code ORDER BY} in the
   * query. For rows of one partition, and columns that {@link SortedFiles#canWrite}.
   */
  public WriteOptions sortedBy(List<OrderTerm> keys) {
    return new WriteOptions(
        targetFileBytes, rowGroupRows, sortOrder, bloomColumns, fileSuffix, expectedBytes, keys);
  }

  /** Unsorted files of the table's own target size. */
  public static WriteOptions of(Table table) {
    long target =
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    return new WriteOptions(target, DEFAULT_ROW_GROUP_ROWS, SortOrder.unsorted());
  }
}
