package io.lakegate.lake.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Reads and writes the end of a Parquet file: its metadata, that metadata's length, the magic. */
public final class ParquetFooter {
  public static final String MAGIC = "PAR1";
  private static final int TRAILER_BYTES = 8;

  private ParquetFooter() {}

  public static FileMetaData read(Path file) throws IOException {
    return Util.readFileMetaData(footer(file));
  }

  public static FileMetaData read(SeekableInputStream file, DataFile entry) throws IOException {
    return Util.readFileMetaData(encoded(file, entry));
  }

  /** The metadata's bytes, all in memory. */
  public static InputStream encoded(SeekableInputStream file, DataFile entry) throws IOException {
    Ranges ranges =
        (position, length) -> {
          file.seek(position);
          return file.readNBytes(length);
        };
    return new ByteArrayInputStream(encoded(entry.fileSizeInBytes(), ranges, entry.location()));
  }

  /** The schema's tree in depth-first order, root first. */
  public static List<SchemaElement> readSchema(Path file) throws IOException {
    return Util.readFileMetaData(footer(file), true).getSchema();
  }

  /** The field id of each of a row group's column chunks; 0 where the file has none. */
  public static List<Integer> leafIds(FileMetaData metadata) {
    return ParquetSchemas.leafIds(metadata.getSchema());
  }

  /** Where a column chunk's first page lies. */
  public static long start(ColumnMetaData chunk) {
    return chunk.getDictionary_page_offset() > 0
            && chunk.getDictionary_page_offset() < chunk.getData_page_offset()
        ? chunk.getDictionary_page_offset()
        : chunk.getData_page_offset();
  }

  /** Shifts a chunk. Indexes and Bloom filters lie outside the row groups, and are left behind. */
  public static void move(ColumnChunk chunk, long shift) {
    ColumnMetaData column = chunk.getMeta_data();
    column.setData_page_offset(column.getData_page_offset() + shift);
    if (column.getDictionary_page_offset() > 0) {
      column.setDictionary_page_offset(column.getDictionary_page_offset() + shift);
    }
    column.unsetIndex_page_offset();
    column.unsetBloom_filter_offset();
    column.unsetBloom_filter_length();
    chunk.setFile_offset(0);
    chunk.unsetColumn_index_offset();
    chunk.unsetColumn_index_length();
    chunk.unsetOffset_index_offset();
    chunk.unsetOffset_index_length();
  }

  public static void write(FileMetaData metadata, OutputStream out) throws IOException {
    ByteArrayOutputStream footer = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, footer);
    footer.write(
        ByteBuffer.allocate(TRAILER_BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(footer.size())
            .put(MAGIC.getBytes(UTF_8))
            .array());
    footer.writeTo(out);
  }

  /** Reads parts of a file. */
  public interface Ranges {
    byte[] read(long position, int length) throws IOException;
  }

  private static InputStream footer(Path file) throws IOException {
    return new ByteArrayInputStream(encoded(file, file));
  }

  /** The metadata's bytes. The name is for errors. */
  public static byte[] encoded(Path file, Object name) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      return encoded(
          channel.size(),
          (position, length) ->
              Channels.newInputStream(channel.position(position)).readNBytes(length),
          name);
    }
  }

  public static byte[] encoded(long size, Ranges file, Object name) throws IOException {
    long end = size - TRAILER_BYTES;
    byte[] trailer = bytesAt(file, end, TRAILER_BYTES);
    if (!new String(trailer, Integer.BYTES, MAGIC.length(), UTF_8).equals(MAGIC)) {
      throw new IOException("Not a plain Parquet file: " + name);
    }
    int length = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
    return bytesAt(file, end - length, length);
  }

  private static byte[] bytesAt(Ranges file, long position, int length) throws IOException {
    byte[] bytes = position < 0 || length < 0 ? new byte[0] : file.read(position, length);
    if (bytes.length != length) {
      throw new IOException("Truncated Parquet file");
    }
    return bytes;
  }
}
