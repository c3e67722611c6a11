package io.lakegate.lake.scan;

import com.google.common.hash.Hashing;
import io.lakegate.lake.catalog.FileOrigins;
import io.lakegate.lake.catalog.TableStorage;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.FileIO;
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

  private record Opened(String path, LocalFile local) {}

  /**
   * Describes a file of the given partition spec.
   *
   * @param origin as {@link FileOrigins} defines it; asked for only if the file is to be cached
   */
  public PlannedFile(ContentFile<?> file, PartitionSpec spec, Supplier<String> origin) {
    this(file, spec, file.partition(), origin);
  }

  PlannedFile(
      ContentFile<?> file, PartitionSpec spec, StructLike partition, Supplier<String> origin) {
    this.origin = origin;
    this.location = file.location();
    this.format = file.format();
    this.encrypted = file.keyMetadata() != null;
    this.rows = file.recordCount();
    this.bytes = file.fileSizeInBytes();
    this.spec = spec;
    this.partition = partition;
    this.sequence = Objects.requireNonNullElse(file.dataSequenceNumber(), Long.MAX_VALUE);
    this.firstRowId = file.firstRowId();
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

  /** Null unless the file's rows have ids, as in format 3. */
  public @Nullable Long firstRowId() {
    return firstRowId;
  }

  /** Names the file's bytes in the file cache. */
  public String cacheKey(FileIO io) {
    return TableStorage.of(io).cacheKey(origin.get(), location, bytes);
  }

  /** The file as it lies at a path: itself, or a Parquet copy. The footer is read on first use. */
  public LocalFile at(String path) {
    Opened known = opened;
    if (known == null || !known.path().equals(path)) {
      known =
          new Opened(
              path,
              new LocalFile(this, PathSpellings.of(path), ParquetColumns.read(Path.of(path))));
      opened = known;
    }
    return known.local();
  }
}
