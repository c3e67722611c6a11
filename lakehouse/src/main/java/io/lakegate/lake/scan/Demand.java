package io.lakegate.lake.scan;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.fetch.Transfer;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The rows that a reader needs of some files. It may be given others too.
 *
 * @param enoughRows so many of a file's first rows will do
 * @param bytes an estimate of the wanted columns' size, before any footer is read
 * @param fetched counts what is fetched for it
 */
public record Demand(
    ScanFilter filter, ToLongFunction<PlannedFile> enoughRows, long bytes, Transfer.Count fetched) {

  /** Every row of the files. */
  public static Demand all(List<PlannedFile> files, Transfer.Count fetched) {
    long bytes = files.stream().mapToLong(PlannedFile::bytes).sum();
    return new Demand(ScanFilter.ALL, file -> TableScan.ALL_ROWS, bytes, fetched);
  }
}
