package io.lakegate.lake.scan;

import java.nio.file.Path;
import java.util.Objects;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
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
  private volatile @Nullable ParquetColumns columns;

  /** Describes a file of the given partition spec. */
  public PlannedFile(ContentFile<?> file, PartitionSpec spec) {
    this(file, spec, file.partition());
  }

  PlannedFile(ContentFile<?> file, PartitionSpec spec, StructLike partition) {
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

  /** What the footer says, read on first use from the given copy of this Parquet file. */
  public ParquetColumns columns(String copy) {
    ParquetColumns known = columns;
    if (known == null) {
      known = ParquetColumns.read(Path.of(copy));
      columns = known;
    }
    return known;
  }
}
