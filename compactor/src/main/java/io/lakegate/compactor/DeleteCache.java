package io.lakegate.compactor;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.io.FileIO;

/** Iceberg's own reader of delete files, made to read each of them once. */
final class DeleteCache extends BaseDeleteLoader {
  private final Map<String, Object> loaded = new ConcurrentHashMap<>();

  DeleteCache(FileIO io) {
    super(io::newInputFile);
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
