package io.lakegate.lake.verify;

import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.scan.CachedInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * Compares a Parquet file with those whose row groups it was joined from, each as its own footer
 * describes it. If the schema, every chunk's metadata and every byte of the pages are the same,
 * then any reader finds the same rows.
 */
public final class CopyCheck {
  private static final int BUFFER_BYTES = 1 << 16;

  private final byte[] expected = new byte[BUFFER_BYTES];
  private final byte[] found = new byte[BUFFER_BYTES];
  private final SeekableInputStream copy;
  private final Runnable stop;

  private CopyCheck(SeekableInputStream copy, Runnable stop) {
    this.copy = copy;
    this.stop = stop;
  }

  /**
   * Whether the joined file has the row groups of the others, in order, and nothing else.
   *
   * @param stop throws once the work should be given up
   */
  public static boolean isExact(Table table, List<DataFile> parts, DataFile joined, Runnable stop) {
    try (SeekableInputStream copy = CachedInput.of(table, joined).newStream()) {
      CopyCheck check = new CopyCheck(copy, stop);
      FileMetaData footer = ParquetFooter.read(copy, joined);
      Iterator<RowGroup> groups = footer.getRow_groups().iterator();
      long rows = footer.getNum_rows();
      footer.setRow_groups(List.of()).setNum_rows(0);
      for (DataFile part : parts) {
        try (SeekableInputStream original = CachedInput.of(table, part).newStream()) {
          FileMetaData old = ParquetFooter.read(original, part);
          for (RowGroup group : old.getRow_groups()) {
            if (!groups.hasNext() || !check.areSame(original, group, groups.next())) {
              return false;
            }
            rows -= group.getNum_rows();
          }
          if (!old.setRow_groups(List.of()).setNum_rows(0).equals(footer)) {
            return false;
          }
        }
      }
      return rows == 0 && !groups.hasNext();
    } catch (IOException e) {
      throw StorageErrors.translate(new UncheckedIOException(e));
    }
  }

  private boolean areSame(SeekableInputStream original, RowGroup old, RowGroup copied)
      throws IOException {
    boolean same =
        old.getNum_rows() == copied.getNum_rows()
            && old.getColumnsSize() == copied.getColumnsSize();
    for (int i = 0; same && i < old.getColumnsSize(); i++) {
      ColumnChunk oldChunk = old.getColumns().get(i);
      ColumnChunk copiedChunk = copied.getColumns().get(i);
      enter(original, oldChunk);
      enter(copy, copiedChunk);
      same =
          oldChunk.equals(copiedChunk)
              && haveSameBytes(original, oldChunk.getMeta_data().getTotal_compressed_size());
    }
    return same;
  }

  /** Goes to the chunk's first page, and makes its offsets count from there. */
  private static void enter(SeekableInputStream file, ColumnChunk chunk) throws IOException {
    long start = ParquetFooter.start(chunk.getMeta_data());
    file.seek(start);
    ParquetFooter.move(chunk, -start);
  }

  private boolean haveSameBytes(SeekableInputStream original, long length) throws IOException {
    for (long left = length; left > 0; left -= BUFFER_BYTES) {
      stop.run();
      int count = (int) Math.min(left, BUFFER_BYTES);
      IOUtil.readFully(original, expected, 0, count);
      IOUtil.readFully(copy, found, 0, count);
      if (!Arrays.equals(expected, 0, count, found, 0, count)) {
        return false;
      }
    }
    return true;
  }
}
