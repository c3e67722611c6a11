package io.lakegate.api.scan;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A scan of rows that the gateway makes itself: metadata tables and {@code system} tables. Only the
 * embedded engine can read one.
 *
 * @param rows called each time that the query is run, which may be more than once; the caller
 *     closes the stream. Each row holds the scan's projected columns in order, in the Java classes
 *     of {@link io.lakegate.api.type.TypeKind}.
 */
public record RowScan(TableScan scan, Supplier<Stream<List<@Nullable Object>>> rows)
    implements ScanPlan {
  @Override
  public Size size() {
    return Size.EMPTY;
  }
}
