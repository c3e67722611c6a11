package io.lakegate.lake.fetch;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.XxHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** A column chunk's Bloom filter. One of a kind that is not known rules nothing out. */
public final class Bloom {
  private final @Nullable BlockSplitBloomFilter filter;

  private Bloom(@Nullable BlockSplitBloomFilter filter) {
    this.filter = filter;
  }

  static Bloom read(Path path) {
    try {
      return of(Files.readAllBytes(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Bloom of(byte[] stored) {
    ByteArrayInputStream in = new ByteArrayInputStream(stored);
    try {
      BloomFilterHeader header = Util.readBloomFilterHeader(in);
      boolean known =
          header.getAlgorithm().isSetBLOCK()
              && header.getHash().isSetXXHASH()
              && header.getCompression().isSetUNCOMPRESSED()
              && header.getNumBytes() == in.available()
              && header.getNumBytes() >= BlockSplitBloomFilter.LOWER_BOUND_BYTES;
      return new Bloom(known ? new BlockSplitBloomFilter(in.readAllBytes()) : null);
    } catch (IOException unreadable) {
      return new Bloom(null);
    }
  }

  /** The hash of a value in Parquet's plain encoding, less a string's length. */
  public static long hash(byte[] value) {
    return new XxHash().hashBytes(value);
  }

  /** Parquet's class works in a buffer of its own, so threads take turns. */
  public synchronized boolean mayContainAny(long[] hashes) {
    if (filter == null) {
      return true;
    }
    for (long hash : hashes) {
      if (filter.findHash(hash)) {
        return true;
      }
    }
    return false;
  }
}
