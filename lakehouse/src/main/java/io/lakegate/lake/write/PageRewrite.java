package io.lakegate.lake.write;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.CountingOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/**
 * Changes the type of a column of bytes that DuckDB wrote, page by page. A page of Parquet's first
 * version has repetition levels, definition levels and values, and each kind of level starts with
 * its length.
 *
 * @param repeated whether the pages have repetition levels
 * @param levels the greatest definition level that they have
 * @param required whether the column's own level goes, since it is null only with its parent
 * @param fixedLength that of every value, which then goes without it; 0 to keep the lengths
 */
record PageRewrite(boolean repeated, int levels, boolean required, int fixedLength) {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Copies a chunk, and brings its metadata up to date. */
  void copy(InputStream in, ColumnMetaData column, CountingOutputStream out) throws IOException {
    CompressionCodecName from = CompressionCodecName.fromParquet(column.getCodec());
    // Java has no encoder for Brotli, and each chunk may have its own codec.
    column.setCodec(
        column.getCodec() == CompressionCodec.BROTLI ? CompressionCodec.ZSTD : column.getCodec());
    CompressionCodecName to = CompressionCodecName.fromParquet(column.getCodec());
    CodecFactory codecs = new CodecFactory(new PlainParquetConfiguration(), BUFFER_BYTES);
    long start = out.getCount();
    long saved = 0;
    try {
      for (long values = 0; values < column.getNum_values(); ) {
        PageHeader header = Util.readPageHeader(in);
        BytesInput packed = BytesInput.from(in.readNBytes(header.getCompressed_page_size()));
        byte[] page =
            rewritten(
                header,
                bytes(
                    codecs
                        .getDecompressor(from)
                        .decompress(packed, header.getUncompressed_page_size())));
        if (header.isSetData_page_header()) {
          column.setData_page_offset(values == 0 ? out.getCount() : column.getData_page_offset());
          values += header.getData_page_header().getNum_values();
        }
        byte[] compressed = bytes(codecs.getCompressor(to).compress(BytesInput.from(page)));
        header.setUncompressed_page_size(page.length).setCompressed_page_size(compressed.length);
        header.unsetCrc();
        Util.writePageHeader(header, out);
        out.write(compressed);
        saved += page.length - compressed.length;
      }
    } finally {
      codecs.release();
    }
    column.setTotal_compressed_size(out.getCount() - start);
    column.setTotal_uncompressed_size(out.getCount() - start + saved);
    column.unsetSize_statistics();
    if (fixedLength > 0) {
      column.setType(Type.FIXED_LEN_BYTE_ARRAY);
      Statistics known = column.getStatistics();
      if (known != null && !(isWhole(known.getMin_value()) && isWhole(known.getMax_value()))) {
        dropBounds(known);
      }
    }
  }

  private boolean isWhole(byte @Nullable [] bound) {
    return bound != null && bound.length == fixedLength;
  }

  static void dropBounds(Statistics known) {
    known.unsetMin();
    known.unsetMax();
    known.unsetMin_value();
    known.unsetMax_value();
    known.unsetIs_min_value_exact();
    known.unsetIs_max_value_exact();
  }

  private static byte[] bytes(BytesInput input) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream(Math.toIntExact(input.size()));
    input.writeAllTo(out);
    return out.toByteArray();
  }

  private byte[] rewritten(PageHeader header, byte[] page) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN);
    ByteArrayOutputStream out = new ByteArrayOutputStream(page.length);
    Encoding encoding = Encoding.PLAIN;
    if (header.getType() != PageType.DICTIONARY_PAGE) {
      checkState(header.getType() == PageType.DATA_PAGE, "DuckDB wrote a %s", header.getType());
      encoding = header.getData_page_header().getEncoding();
      if (repeated) {
        writeLevels(take(in, in.getInt()), out);
      }
      if (levels > 0) {
        definitions(take(in, in.getInt()), header.getData_page_header().getNum_values(), out);
      }
    }
    boolean indexes = encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    checkState(indexes || encoding == Encoding.PLAIN, "DuckDB wrote bytes as %s", encoding);
    while (in.hasRemaining()) {
      int length = indexes || fixedLength == 0 ? in.remaining() : in.getInt();
      checkState(indexes || fixedLength == 0 || length == fixedLength, "A value does not fit");
      out.write(page, in.position(), length);
      in.position(in.position() + length);
    }
    return out.toByteArray();
  }

  private void definitions(byte[] old, int count, ByteArrayOutputStream out) throws IOException {
    if (!required) {
      writeLevels(old, out);
    } else if (levels > 1) {
      var decoder =
          new RunLengthBitPackingHybridDecoder(
              BytesUtils.getWidthFromMaxInt(levels), new ByteArrayInputStream(old));
      try (var encoder =
          new RunLengthBitPackingHybridEncoder(
              BytesUtils.getWidthFromMaxInt(levels - 1),
              Long.SIZE,
              BUFFER_BYTES,
              HeapByteBufferAllocator.getInstance())) {
        for (int i = 0; i < count; i++) {
          int level = decoder.readInt();
          checkState(level != levels - 1, "A required value is null");
          encoder.writeInt(Math.min(level, levels - 1));
        }
        writeLevels(bytes(encoder.toBytes()), out);
      }
    }
  }

  private static byte[] take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static void writeLevels(byte[] encoded, ByteArrayOutputStream out) throws IOException {
    BytesUtils.writeIntLittleEndian(out, encoded.length);
    out.write(encoded);
  }
}
