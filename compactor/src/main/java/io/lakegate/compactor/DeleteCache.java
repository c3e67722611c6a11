package io.lakegate.compactor;

import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.verify.JavaRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.util.StructLikeSet;

/** Iceberg's own reader of delete files, made to read each of them once. */
final class DeleteCache extends BaseDeleteLoader {
  private final Map<String, Object> loaded = new ConcurrentHashMap<>();

  private final Table table;

  DeleteCache(Table table) {
    super(table.io()::newInputFile);
    this.table = table;
  }

  /** Parquet is read as data files are, since Iceberg's loader gets unsigned numbers wrong. */
  @Override
  public StructLikeSet loadEqualityDeletes(Iterable<DeleteFile> files, Schema key) {
    StructLikeSet keys = StructLikeSet.create(key.asStruct());
    for (DeleteFile file : files) {
      keys.addAll(
          file.format() == FileFormat.PARQUET
              ? getOrLoad(file.location(), () -> rows(file, key), 0)
              : super.loadEqualityDeletes(List.of(file), key));
    }
    return keys;
  }

  private List<Record> rows(DeleteFile file, Schema key) {
    List<Record> rows = new ArrayList<>();
    Tables.forEach(JavaRows.keys(table, file, key), rows::add);
    return rows;
  }

  @Override
  protected boolean canCache(long size) {
    return true;
  }

  @Override
  @SuppressWarnings(
      "unchecked") // A key is a file's location, and a file is always read the same way.
  protected <V> V getOrLoad(String key, Supplier<V> value, long size) {
    return (V) loaded.computeIfAbsent(key, unused -> value.get());
  }
}
