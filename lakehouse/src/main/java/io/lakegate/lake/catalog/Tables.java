package io.lakegate.lake.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Short ways through Iceberg's API. */
public final class Tables {
  private Tables() {}

  public static TableOperations operations(Table table) {
    return ((HasTableOperations) table).operations();
  }

  public static TableMetadata metadata(Table table) {
    return operations(table).current();
  }

  /** A figure of a snapshot's summary; 0 if that lacks it. */
  public static long count(@Nullable Snapshot snapshot, String figure) {
    return snapshot == null || snapshot.summary() == null
        ? 0
        : PropertyUtil.propertyAsLong(snapshot.summary(), figure, 0);
  }

  public static long count(List<Snapshot> snapshots, String figure) {
    return snapshots.stream().mapToLong(snapshot -> count(snapshot, figure)).sum();
  }

  /** One column's entry in a file's counts or bounds, which a manifest may lack altogether. */
  public static <T> @Nullable T metric(@Nullable Map<Integer, T> metrics, int fieldId) {
    return metrics == null ? null : metrics.get(fieldId);
  }

  public static long bytes(Collection<DataFile> files) {
    return files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
  }

  public static long rows(Collection<DataFile> files) {
    return files.stream().mapToLong(DataFile::recordCount).sum();
  }

  public static Set<String> locations(Collection<DataFile> files) {
    return files.stream().map(DataFile::location).collect(Collectors.toSet());
  }

  /** Reads all the items, and closes their source. */
  public static <T> void forEach(CloseableIterable<T> items, Consumer<T> action) {
    try (items) {
      items.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A table that reports no metrics. */
  public static Table over(TableOperations operations, String name) {
    return new BaseTable(operations, name, report -> {});
  }
}
