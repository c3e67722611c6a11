package io.lakegate.lake.write;

import io.lakegate.lake.catalog.ParquetFooter;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * Cuts a Parquet file into smaller ones between row groups, without decoding anything. DuckDB can
 * either keep the order of rows or limit the size of files, so it writes one file to be cut up.
 */
final class ParquetSplitter {
  private static final int HEADER_BYTES = ParquetFooter.MAGIC.length();

  private ParquetSplitter() {}

  /** Returns the pieces in order. The first is the given file, shortened. */
  static List<Path> split(Path file, long targetBytes, Supplier<Path> newFile) throws IOException {
    if (Files.size(file) <= targetBytes) {
      return List.of(file);
    }
    FileMetaData footer = ParquetFooter.read(file);
    List<List<RowGroup>> runs = runs(footer.getRow_groups(), targetBytes);
    if (runs.size() < 2) {
      return List.of(file);
    }
    Deque<Path> pieces = new ArrayDeque<>();
    try (FileChannel whole =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      // From the end, so that the disk never holds more than one piece twice.
      for (int i = runs.size() - 1; i > 0; i--) {
        List<RowGroup> run = runs.get(i);
        long start = start(run.get(0));
        pieces.addFirst(newFile.get());
        try (FileChannel piece =
            FileChannel.open(
                pieces.getFirst(), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
          copy(whole, 0, HEADER_BYTES, piece);
          copy(whole, start, end(run.get(run.size() - 1)), piece);
          finish(piece, footer, run, HEADER_BYTES - start);
        }
        whole.truncate(start);
      }
      finish(whole.position(whole.size()), footer, runs.get(0), 0);
    }
    pieces.addFirst(file);
    return List.copyOf(pieces);
  }

  /** Even shares, so that no small file is left over at the end. */
  private static List<List<RowGroup>> runs(List<RowGroup> groups, long targetBytes) {
    long total = groups.stream().mapToLong(group -> end(group) - start(group)).sum();
    double share = total / Math.ceil((double) total / targetBytes);
    Map<Long, List<RowGroup>> runs = new TreeMap<>();
    long position = HEADER_BYTES;
    for (RowGroup group : groups) {
      if (start(group) < position) {
        throw new IllegalStateException("DuckDB wrote row groups out of order");
      }
      position = end(group);
      long middle = (start(group) + position) / 2 - HEADER_BYTES;
      runs.computeIfAbsent((long) (middle / share), index -> new ArrayList<>()).add(group);
    }
    return List.copyOf(runs.values());
  }

  static long start(RowGroup group) {
    return group.getColumns().stream()
        .mapToLong(chunk -> ParquetFooter.start(chunk.getMeta_data()))
        .min()
        .orElseThrow();
  }

  static long end(RowGroup group) {
    return group.getColumns().stream()
        .map(ColumnChunk::getMeta_data)
        .mapToLong(chunk -> ParquetFooter.start(chunk) + chunk.getTotal_compressed_size())
        .max()
        .orElseThrow();
  }

  private static void copy(FileChannel from, long start, long end, FileChannel to)
      throws IOException {
    for (long position = start; position < end; ) {
      long copied = from.transferTo(position, end - position, to);
      if (copied <= 0) {
        throw new IOException("A Parquet file ends before its last row group");
      }
      position += copied;
    }
  }

  private static void finish(FileChannel piece, FileMetaData footer, List<RowGroup> run, long shift)
      throws IOException {
    run.forEach(group -> move(group, shift));
    footer.setRow_groups(run).setNum_rows(run.stream().mapToLong(RowGroup::getNum_rows).sum());
    ParquetFooter.write(footer, Channels.newOutputStream(piece));
  }

  static void move(RowGroup group, long shift) {
    group.getColumns().forEach(chunk -> ParquetFooter.move(chunk, shift));
    group.setFile_offset(start(group));
    group.unsetOrdinal();
  }
}
