package io.lakegate.lake.change;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import io.lakegate.api.engine.KeySql;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.KeyValues;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.type.IcebergValues;
import io.lakegate.lake.verify.JavaRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Proves, without an engine, that the keys of a few new rows are free, so that the rows may wait in
 * their transaction's buffer. For that it keeps a Bloom filter of each file that keys are often
 * sought in. When in doubt it says no, and {@link KeyCheck} decides. Thread-safe.
 */
public final class FreeKeys {
  /** Reading so many keys takes about as long as one check by the engine. */
  private static final long ROWS_PER_CHECK = 200_000;

  private static final double FALSE_POSITIVES = 1e-5;
  private static final int BYTES_PER_ROW = 3;
  private static final int OVERHEAD_BYTES = 1000;
  private static final long MAX_BYTES =
      Math.min(Integer.MAX_VALUE / 2, Runtime.getRuntime().maxMemory() / 20);

  /** For values in Iceberg's inner classes. */
  private static final Funnel<List<Object>> FUNNEL =
      (values, sink) ->
          requireNonNull(values)
              .forEach(
                  value -> {
                    if (value instanceof ByteBuffer bytes) {
                      sink.putBytes(bytes.duplicate());
                    } else {
                      sink.putUnencodedChars(value.toString()).putChar('\0');
                    }
                  });

  private record FileKey(
      String table,
      String file,
      long sequence,
      List<String> deletes,
      List<Types.NestedField> columns) {}

  private record Filter(BloomFilter<List<Object>> keys, long rows) {}

  private final Cache<FileKey, Filter> filters =
      Caffeine.newBuilder()
          .maximumWeight(MAX_BYTES)
          .weigher(
              (FileKey key, Filter filter) -> (int) filter.rows() * BYTES_PER_ROW + OVERHEAD_BYTES)
          .build();

  /** By table, the rows that may be read: as many as the checks by the engine have been worth. */
  private final Cache<String, AtomicLong> credit = Caffeine.newBuilder().maximumSize(1000).build();

  /**
   * The rows' keys, if no other row can have any of them.
   *
   * @param rows the Java values of all the table's columns
   */
  public Optional<KeyValues> prove(
      LakeView lake, TableName name, List<KeySql> keys, List<List<@Nullable Object>> rows) {
    List<TableColumn> columns = lake.table(TableRef.of(name)).orElseThrow().columns();
    KeyValues wanted = new KeyValues();
    Set<List<TableColumn>> distinct = new HashSet<>();
    for (KeySql key : keys) {
      List<TableColumn> parts =
          key.parts().stream()
              .flatMap(part -> Stream.ofNullable(part.column()))
              .filter(column -> KeyEntries.canFilter(column.type()))
              .toList();
      if (parts.size() < key.parts().size() || key.nullsAreEqual()) {
        return Optional.empty();
      }
      distinct.add(parts);
    }
    for (List<TableColumn> parts : distinct) {
      List<Integer> ids = parts.stream().map(TableColumn::id).toList();
      for (List<@Nullable Object> row : rows) {
        List<Object> values =
            parts.stream()
                .flatMap(part -> Stream.ofNullable(row.get(columns.indexOf(part))))
                .toList();
        if (values.size() == parts.size() && !wanted.add(ids, values)) {
          return Optional.empty();
        }
      }
    }
    return !lake.mayBuffer(name, wanted)
            && StorageErrors.translating(
                () ->
                    wanted.byKey().keySet().stream()
                        .allMatch(key -> isFree(lake, name, wanted, key)))
        ? Optional.of(wanted)
        : Optional.empty();
  }

  private boolean isFree(LakeView lake, TableName name, KeyValues wanted, List<Integer> key) {
    FileScan plan =
        lake.planWithoutBuffer(
            new TableScan(
                TableRef.of(name), List.of(), wanted.filter(key), Set.of(), Set.of(), Set.of()));
    List<Types.NestedField> columns = key.stream().map(plan.schema()::findField).toList();
    Map<FileKey, Filter> known = new HashMap<>();
    Map<FileKey, StoredRows.Located> missing = new HashMap<>();
    for (PlannedFile file : plan.files()) {
      StoredRows.Located located = new StoredRows.Located(file, plan);
      List<String> deletes =
          located.positionDeletes().stream()
              .map(each -> each.location() + "@" + each.contentOffset())
              .toList();
      FileKey id = new FileKey(plan.tableId(), file.location(), file.sequence(), deletes, columns);
      Filter filter = filters.getIfPresent(id);
      if (filter == null) {
        missing.put(id, located);
      } else {
        known.put(id, filter);
      }
    }
    long toRead = missing.values().stream().mapToLong(each -> each.file().rows()).sum();
    if (plan.size().rows() * BYTES_PER_ROW > MAX_BYTES / 2 || !affords(plan.tableId(), toRead)) {
      return false;
    }
    missing.forEach((id, file) -> known.put(id, filters.get(id, absent -> read(file, columns))));
    for (List<Object> values : requireNonNull(wanted.byKey().get(key))) {
      List<Object> stored = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        IcebergValues.toIceberg(columns.get(i).type(), values.get(i)).ifPresent(stored::add);
      }
      if (stored.size() < values.size()
          || known.values().stream().anyMatch(filter -> filter.keys().mightContain(stored))) {
        return false;
      }
    }
    return true;
  }

  private boolean affords(String table, long rows) {
    if (rows == 0) {
      return true;
    }
    AtomicLong left = credit.get(table, absent -> new AtomicLong());
    boolean affords = left.addAndGet(ROWS_PER_CHECK) >= rows;
    if (affords) {
      left.set(0);
    }
    return affords;
  }

  /** Rows that are deleted by equality stay in, which only costs a check. */
  private static Filter read(StoredRows.Located file, List<Types.NestedField> columns) {
    Table table = file.plan().table().table();
    PositionDeleteIndex deleted = file.load(file.positionDeletes());
    BloomFilter<List<Object>> keys =
        BloomFilter.create(FUNNEL, file.file().rows(), FALSE_POSITIVES);
    try (CloseableIterable<Record> rows =
        JavaRows.of(table, file.dataFile(), new Schema(columns.stream().distinct().toList()))) {
      long position = 0;
      for (Record row : rows) {
        List<Object> values = new ArrayList<>(columns.size());
        columns.forEach(
            column -> Optional.ofNullable(row.getField(column.name())).ifPresent(values::add));
        if (!deleted.isDeleted(position++)) {
          keys.put(values);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Filter(keys, file.file().rows());
  }
}
