package io.lakegate.lake.write;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.catalog.Upload;
import io.lakegate.lake.scan.CachedInput;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.TypeUtil;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * Joins Parquet files by copying their row groups, without decoding them. It takes only files that
 * a rewrite would leave as they are but for their size: the table's present columns, codec,
 * partition spec and statistics. The caller rules out deletes and row ids.
 */
public final class RowGroupCopier {
  private static final int BUFFER_BYTES = 1 << 18;

  private final Table table;
  private final Runnable stop;
  private final Compression compression;
  private final JoinedMetrics metrics;
  private final Set<Integer> leafIds;

  /**
   * Copies within one table.
   *
   * @param stop throws once the work should be given up
   */
  public RowGroupCopier(Table table, Runnable stop) {
    this.table = table;
    this.stop = stop;
    this.compression = Compression.of(table.properties());
    this.metrics = new JoinedMetrics(table);
    this.leafIds =
        TypeUtil.indexById(table.schema().asStruct()).values().stream()
            .filter(field -> field.type().isPrimitiveType())
            .map(field -> field.fieldId())
            .collect(Collectors.toSet());
  }

  /**
   * Sorts those files of a partition that can be copied into batches, each to become one file.
   *
   * @param leastGroupRows files with smaller row groups gain from being decoded
   */
  public List<List<DataFile>> batches(List<DataFile> files, long targetBytes, int leastGroupRows) {
    if (compression.level().isPresent()
        || !BloomFilters.askedFor(table).isEmpty()
        || table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      return List.of();
    }
    List<DataFile> candidates =
        files.stream()
            .filter(file -> file.format() == FileFormat.PARQUET && file.keyMetadata() == null)
            .filter(file -> file.specId() == table.spec().specId())
            .filter(file -> file.recordCount() >= leastGroupRows)
            .filter(file -> file.fileSizeInBytes() < targetBytes && metrics.areWholeIn(file))
            .toList();
    Map<FileMetaData, FileMetaData> kinds = new ConcurrentHashMap<>();
    Map<String, FileMetaData> kindOfFile = new ConcurrentHashMap<>();
    Parallel.fetchEach(
        candidates,
        stop,
        file ->
            kind(file, leastGroupRows)
                .map(kind -> kinds.computeIfAbsent(kind, same -> same))
                .ifPresent(kind -> kindOfFile.put(file.location(), kind)));
    Map<FileMetaData, List<DataFile>> alike = new LinkedHashMap<>();
    for (DataFile file : candidates) {
      FileMetaData kind = kindOfFile.get(file.location());
      if (kind != null) {
        alike.computeIfAbsent(kind, absent -> new ArrayList<>()).add(file);
      }
    }
    // A few odd files would make another small one, so they are decoded with the rest.
    return alike.values().stream()
        .filter(same -> same.size() == files.size() || 2 * Tables.bytes(same) >= targetBytes)
        .flatMap(same -> evenShares(same, targetBytes).stream())
        .filter(batch -> batch.size() > 1)
        .toList();
  }

  /**
   * The footer less its rows: what files must share to be joined. That includes the writer's name,
   * by which readers decide whether to trust statistics.
   */
  private Optional<FileMetaData> kind(DataFile file, int leastGroupRows) {
    try (SeekableInputStream in = CachedInput.of(table, file).newStream()) {
      FileMetaData footer = ParquetFooter.read(in, file);
      boolean fits =
          !footer.isSetEncryption_algorithm()
              && footer.getNum_rows() >= (long) leastGroupRows * footer.getRow_groupsSize()
              && Set.copyOf(ParquetFooter.leafIds(footer)).equals(leafIds)
              && footer.getRow_groups().stream()
                  .flatMap(group -> group.getColumns().stream())
                  .allMatch(
                      chunk ->
                          chunk
                              .getMeta_data()
                              .getCodec()
                              .name()
                              .equalsIgnoreCase(compression.codec()));
      return fits ? Optional.of(footer.setRow_groups(List.of()).setNum_rows(0)) : Optional.empty();
    } catch (IOException e) {
      throw StorageErrors.translate(new UncheckedIOException(e));
    }
  }

  private static List<List<DataFile>> evenShares(List<DataFile> files, long targetBytes) {
    double share = Tables.bytes(files) / Math.ceil((double) Tables.bytes(files) / targetBytes);
    Map<Long, List<DataFile>> shares = new TreeMap<>();
    long position = 0;
    for (DataFile file : files) {
      long middle = position + file.fileSizeInBytes() / 2;
      shares.computeIfAbsent((long) (middle / share), index -> new ArrayList<>()).add(file);
      position += file.fileSizeInBytes();
    }
    return List.copyOf(shares.values());
  }

  /** Writes one of the {@link #batches}. After a failure the caller deletes the file. */
  public DataFile join(List<DataFile> batch, String location) {
    AtomicReference<FileMetaData> written = new AtomicReference<>();
    long size;
    try {
      size = Upload.write(table.io().newOutputFile(location), out -> written.set(join(batch, out)));
    } catch (IOException e) {
      throw StorageErrors.translate(new UncheckedIOException(e));
    }
    FileMetaData footer = requireNonNull(written.get());
    DataFiles.Builder builder =
        DataFiles.builder(table.spec())
            .withPath(location)
            .withFormat(FileFormat.PARQUET)
            .withFileSizeInBytes(size)
            .withMetrics(metrics.of(batch, footer))
            .withSplitOffsets(footer.getRow_groups().stream().map(ParquetSplitter::start).toList());
    return (table.spec().isPartitioned()
            ? builder.withPartition(batch.get(0).partition())
            : builder)
        .build();
  }

  /** Returns the new footer. */
  private FileMetaData join(List<DataFile> batch, PositionOutputStream out) throws IOException {
    List<RowGroup> groups = new ArrayList<>();
    FileMetaData footer = new FileMetaData();
    out.write(ParquetFooter.MAGIC.getBytes(US_ASCII));
    byte[] buffer = new byte[BUFFER_BYTES];
    for (DataFile file : batch) {
      try (SeekableInputStream in = CachedInput.of(table, file).newStream()) {
        footer = ParquetFooter.read(in, file);
        for (RowGroup group : footer.getRow_groups()) {
          long start = ParquetSplitter.start(group);
          long length = ParquetSplitter.end(group) - start;
          ParquetSplitter.move(group, out.getPos() - start);
          in.seek(start);
          copy(in, length, out, buffer);
          groups.add(group);
        }
      }
    }
    footer
        .setRow_groups(groups)
        .setNum_rows(groups.stream().mapToLong(RowGroup::getNum_rows).sum());
    ParquetFooter.write(footer, out);
    return footer;
  }

  private void copy(SeekableInputStream in, long length, OutputStream out, byte[] buffer)
      throws IOException {
    for (long left = length; left > 0; ) {
      stop.run();
      int count = in.read(buffer, 0, (int) Math.min(left, buffer.length));
      if (count < 0) {
        throw new EOFException("A Parquet file ends before its last row group");
      }
      out.write(buffer, 0, count);
      left -= count;
    }
  }
}
