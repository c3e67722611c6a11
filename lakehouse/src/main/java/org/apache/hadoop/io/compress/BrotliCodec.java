package org.apache.hadoop.io.compress;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** Lets Iceberg's Java reader read Parquet pages in Brotli, as DuckDB does. It writes none. */
@SuppressWarnings(
    "NullAway") // The package is Hadoop's too, whose interface allows these nulls unmarked.
public final class BrotliCodec implements CompressionCodec {
  @Override
  public CompressionInputStream createInputStream(InputStream compressed) throws IOException {
    return new CompressionInputStream(new BrotliInputStream(compressed)) {
      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return in.read(bytes, offset, length);
      }

      @Override
      public int read() throws IOException {
        return in.read();
      }

      @Override
      public void resetState() {}
    };
  }

  @Override
  public CompressionInputStream createInputStream(
      InputStream compressed, @Nullable Decompressor unused) throws IOException {
    return createInputStream(compressed);
  }

  @Override
  public @Nullable Class<? extends Decompressor> getDecompressorType() {
    return null;
  }

  @Override
  public @Nullable Decompressor createDecompressor() {
    return null;
  }

  @Override
  public CompressionOutputStream createOutputStream(OutputStream out) {
    throw new UnsupportedOperationException("Only DuckDB writes Brotli");
  }

  @Override
  public CompressionOutputStream createOutputStream(OutputStream out, @Nullable Compressor unused) {
    return createOutputStream(out);
  }

  @Override
  public @Nullable Class<? extends Compressor> getCompressorType() {
    return null;
  }

  @Override
  public @Nullable Compressor createCompressor() {
    return null;
  }

  @Override
  public String getDefaultExtension() {
    return ".br";
  }
}
