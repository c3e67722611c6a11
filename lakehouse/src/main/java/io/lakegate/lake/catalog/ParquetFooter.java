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

  /** The schema's tree in depth-first order, root first. */
  public static List<SchemaElement> readSchema(Path file) throws IOException {
    return Util.readFileMetaData(footer(file), true).getSchema();
  }

  /** The field id of each of a row group's column chunks; 0 where the file has none. */
  public static List<Integer> leafIds(FileMetaData metadata) {
    return metadata.getSchema().stream()
        .filter(SchemaElement::isSetType)
        .map(SchemaElement::getField_id)
        .toList();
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

  private static InputStream footer(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      long end = channel.size() - TRAILER_BYTES;
      byte[] trailer = bytesAt(channel, end, TRAILER_BYTES);
      if (!new String(trailer, Integer.BYTES, MAGIC.length(), UTF_8).equals(MAGIC)) {
        throw new IOException("Not a plain Parquet file: " + file);
      }
      int length = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
      return new ByteArrayInputStream(bytesAt(channel, end - length, length));
    }
  }

  private static byte[] bytesAt(FileChannel channel, long position, int length) throws IOException {
    if (position < 0 || length < 0) {
      throw new IOException("Truncated Parquet file");
    }
    return Channels.newInputStream(channel.position(position)).readNBytes(length);
  }
}
