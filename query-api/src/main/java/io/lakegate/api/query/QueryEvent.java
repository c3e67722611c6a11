package io.lakegate.api.query;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The record of one finished statement.
 *
 * @param fingerprint empty, and {@code shape} null, when the statement failed in analysis
 * @param engine null when no engine was reached
 * @param route why that engine, and why not those that were tried before it
 * @param rows rows returned or written
 * @param cost estimated, in the currency of the engines' prices
 * @param baselineCost what the endpoint's costliest engine would have charged
 */
public record QueryEvent(
    String id,
    Instant startedAt,
    Caller caller,
    String sql,
    String fingerprint,
    @Nullable Shape shape,
    @Nullable String engine,
    @Nullable String route,
    Status status,
    @Nullable ErrorCode error,
    long rows,
    Duration duration,
    double cost,
    double baselineCost,
    List<Read> reads,
    Fetched fetched,
    QueryTrace trace) {

  /** What the gateway itself fetched from object stores for the statement's scans. */
  public record Fetched(long bytes, long requests) {}

  public enum Status {
    OK,
    FAILED,
    CANCELLED,
    DENIED
  }

  /**
   * One scan of the current rows of a lake table. Columns are given by field id.
   *
   * @param tableId Iceberg's table UUID, which tells a table from a later one of the same name
   */
  public record Read(
      TableName table,
      String tableId,
      ScanFilter filter,
      Set<Integer> projectedColumns,
      Set<Integer> filterColumns,
      Set<Integer> joinColumns,
      Set<Integer> groupColumns,
      long files,
      long bytes) {
    public Read withFilter(ScanFilter other) {
      return new Read(
          table,
          tableId,
          other,
          projectedColumns,
          filterColumns,
          joinColumns,
          groupColumns,
          files,
          bytes);
    }
  }
}
