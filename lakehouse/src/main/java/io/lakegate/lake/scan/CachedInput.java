package io.lakegate.lake.scan;

import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.TableStorage;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Files;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** A data file for a reader in Java: its copy if the file cache has it whole, or else itself. */
public final class CachedInput implements InputFile {
  private final InputFile stored;
  private final FileCache cache;
  private final FileCache.Source source;

  private CachedInput(InputFile stored, FileCache cache, FileCache.Source source) {
    this.stored = stored;
    this.cache = cache;
    this.source = source;
  }

  public static InputFile of(Table table, DataFile file) {
    return LocalFiles.isRemote(file.location())
        ? of(table, PlannedFile.of(table, file))
        : table.io().newInputFile(file);
  }

  public static InputFile of(Table table, PlannedFile file) {
    InputFile stored = table.io().newInputFile(file.location(), file.bytes());
    return LocalFiles.isRemote(file.location()) && table.io() instanceof TableStorage storage
        ? new CachedInput(stored, storage.cache(), file.source(storage))
        : stored;
  }

  /** A file that is open can be read to its end, even if the cache deletes it meanwhile. */
  @Override
  public SeekableInputStream newStream() {
    try (FileCache.Copy copy = cache.open(source, TableStorage.WHOLE, FileCache.Use.BACKGROUND)) {
      return (copy == null ? stored : Files.localInput(copy.path().toFile())).newStream();
    }
  }

  @Override
  public long getLength() {
    return stored.getLength();
  }

  @Override
  public String location() {
    return stored.location();
  }

  @Override
  public boolean exists() {
    return stored.exists();
  }
}
