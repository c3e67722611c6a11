package io.lakegate.lake.scan;

import com.google.common.hash.Hashing;
import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.FileOrigins;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.fetch.Piece;
import io.lakegate.lake.fetch.Ranges;
import io.lakegate.lake.fetch.StoredParquet;
import io.lakegate.lake.fetch.Transfer;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** A file of rows to read, without its statistics. */
public final class PlannedFile {
  private final String location;
  private final FileFormat format;
  private final boolean encrypted;
  private final long rows;
  private final long bytes;
  private final PartitionSpec spec;
  private final StructLike partition;
  private final long sequence;
  private final @Nullable Long firstRowId;
  private final Supplier<String> origin;
  private volatile @Nullable Opened opened;
  private volatile @Nullable ParquetColumns columns;

  private record Opened(String path, LocalFile local) {}

  /**
   * Describes a file of the given partition spec.
   *
   * @param origin as {@link FileOrigins} defines it; asked for only if the file is to be cached
   */
  public PlannedFile(ContentFile<?> file, PartitionSpec spec, Supplier<String> origin) {
    this(file, spec, file.partition(), file.firstRowId(), origin);
  }

  PlannedFile(
      ContentFile<?> file,
      PartitionSpec spec,
      StructLike partition,
      @Nullable Long firstRowId,
      Supplier<String> origin) {
    this.origin = origin;
    this.location = file.location();
    this.format = file.format();
    this.encrypted = file.keyMetadata() != null;
    this.rows = file.recordCount();
    this.bytes = file.fileSizeInBytes();
    this.spec = spec;
    this.partition = partition;
    this.sequence = Objects.requireNonNullElse(file.dataSequenceNumber(), Long.MAX_VALUE);
    this.firstRowId = firstRowId;
  }

  /** A file from one of Iceberg's own scans of the table, or one that has just been written. */
  public static PlannedFile of(Table table, DataFile file) {
    return new PlannedFile(
        file,
        Objects.requireNonNull(table.specs().get(file.specId())),
        () -> TableStorage.of(table.io()).origins().of(table, file));
  }

  public String location() {
    return location;
  }

  /** Stands for the location where a scan locates its rows. It is a hash, so check for twins. */
  public long number() {
    return Hashing.farmHashFingerprint64().hashUnencodedChars(location).asLong();
  }

  public FileFormat format() {
    return format;
  }

  public boolean isEncrypted() {
    return encrypted;
  }

  public long rows() {
    return rows;
  }

  public long bytes() {
    return bytes;
  }

  public PartitionSpec spec() {
    return spec;
  }

  public StructLike partition() {
    return partition;
  }

  /** The data sequence number. A file that is not committed is newer than all. */
  public long sequence() {
    return sequence;
  }

  /** Null unless the file's rows have ids, as in format 3 once it is committed. */
  public @Nullable Long firstRowId() {
    return firstRowId;
  }

  /** Names the file's bytes in the file cache. */
  public FileCache.Source source(TableStorage storage) {
    return storage.source(origin.get(), location, bytes);
  }

  /**
   * A Parquet file as the file cache gives it.
   *
   * @param fetched counts the requests, unless the file is on this machine
   * @param stop throws once fetching should be given up
   */
  public StoredParquet stored(TableStorage storage, Transfer.Count fetched, Runnable stop) {
    Consumer<Transfer> made = LocalFiles.isRemote(location) ? fetched::add : request -> {};
    Ranges ranges = new Ranges(() -> storage.newInputFile(location, bytes), made, stop);
    return new StoredParquet(storage.cache(), source(storage), location, bytes, ranges);
  }

  /** The file as it lies at a path: itself, or a Parquet copy. The footer is read on first use. */
  public LocalFile at(String path) {
    Opened known = opened;
    if (known == null || !known.path().equals(path)) {
      LocalFile local =
          new LocalFile(
              this,
              PathSpellings.of(path),
              ParquetColumns.read(Path.of(path)),
              new Piece.Rows(0, rows));
      known = new Opened(path, local);
      opened = known;
      columns = local.columns();
    }
    return known.local();
  }

  /** A slice of the file, whose name in the cache is never that of other bytes. */
  public LocalFile slice(String path, ParquetColumns all, Piece.Rows some) {
    columns = all;
    return new LocalFile(this, path, all, some);
  }

  /** The schema of the Parquet file that DuckDB was last given for it; null if there was none. */
  public @Nullable ParquetColumns columns() {
    return columns;
  }
}
