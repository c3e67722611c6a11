package io.lakegate.lake.fetch;

import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.FileCache.Copy;
import io.lakegate.lake.catalog.FileCache.Use;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.fetch.Ranges.Move;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/** A Parquet file that DuckDB cannot open where it lies, as the file cache can give it. */
public final class StoredParquet {
  /** A file of this size is fetched whole, which is quicker than its footer and then a part. */
  public static final long SMALL_BYTES = 256 << 10;

  private static final long MAX_STRIPE_BYTES = 16 << 20;
  private static final int STRIPES_IN_CACHE = 8;
  private static final String FOOTER = "footer";

  private final FileCache cache;
  private final FileCache.Source source;
  private final String location;
  private final long size;
  private final Ranges ranges;

  public StoredParquet(
      FileCache cache, FileCache.Source source, String location, long size, Ranges ranges) {
    this.cache = cache;
    this.source = source;
    this.location = location;
    this.size = size;
    this.ranges = ranges;
  }

  /** How much of a file, all columns counted, is fetched, cached and released as one. */
  public static long stripeBytes(FileCache cache) {
    return Math.min(MAX_STRIPE_BYTES, cache.capacity() / STRIPES_IN_CACHE);
  }

  public boolean isCachedWhole() {
    return !cache.forms(source, TableStorage.WHOLE::equals).isEmpty();
  }

  public boolean hasCachedSlices() {
    return !cache.forms(source, Slice::isForm).isEmpty();
  }

  private @Nullable Copy openWhole() {
    return cache.open(source, TableStorage.WHOLE, Use.BACKGROUND);
  }

  /** The file as it is. */
  public Piece whole(long rows, boolean cached) {
    List<Move> all = List.of(new Move(0, size, 0));
    return new Piece(
        cache,
        source,
        TableStorage.WHOLE,
        new Piece.Rows(0, rows),
        size,
        cached ? Transfer.NONE : Ranges.cost(all),
        path -> {
          try (FileChannel target =
              FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            ranges.copy(all, target);
          }
          // An object that is longer than its manifest says has no footer here.
          ParquetFooter.encoded(path, location);
        },
        List.of());
  }

  /** As {@link Slicer#pieces}. */
  public List<Piece> slices(Footer footer, BitSet groups, BitSet columns, Cut cut) {
    return new Slicer(cache, source, footer, ranges).pieces(groups, columns, cut);
  }

  public @Nullable Footer cachedFooter() {
    try (Copy copy = cache.open(source, FOOTER, Use.BACKGROUND);
        Copy whole = copy == null ? openWhole() : null) {
      if (copy != null) {
        return copy.parsed(Footer.class, parser(Files::readAllBytes), Footer::heapBytes);
      }
      return whole == null
          ? null
          : whole.parsed(
              Footer.class,
              parser(path -> ParquetFooter.encoded(path, location)),
              Footer::heapBytes);
    }
  }

  private interface Content {
    byte[] of(Path path) throws IOException;
  }

  private Function<Path, Footer> parser(Content content) {
    return path -> {
      try {
        return new Footer(content.of(path), size);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  /**
   * Fetches the footer, and caches it.
   *
   * @param guess its likely size. A larger one takes a second request
   */
  public Footer fetchFooter(int guess) {
    long start = Math.max(0, size - guess);
    byte[] tail = ranges.read(start, (int) (size - start));
    try {
      byte[] encoded =
          ParquetFooter.encoded(
              size,
              (position, length) -> {
                if (position >= start) {
                  int from = (int) (position - start);
                  return Arrays.copyOfRange(tail, from, from + length);
                }
                int lacking = (int) (start - position);
                byte[] both = Arrays.copyOf(ranges.read(position, lacking), length);
                System.arraycopy(tail, 0, both, lacking, Math.max(0, length - lacking));
                return both;
              },
              location);
      Footer footer = new Footer(encoded, size);
      cache.offer(source, FOOTER, encoded.length, path -> Files.write(path, encoded));
      try (Copy copy = cache.open(source, FOOTER, Use.BACKGROUND)) {
        return copy == null ? footer : copy.parsed(Footer.class, path -> footer, Footer::heapBytes);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the footer says where all of a chunk's Bloom filter lies. */
  public boolean hasBloomFilter(ColumnMetaData chunk) {
    return chunk.getBloom_filter_offset() > 0
        && chunk.getBloom_filter_length() > 0
        && chunk.getBloom_filter_length() <= size - chunk.getBloom_filter_offset();
  }

  private static String bloomForm(ColumnMetaData chunk) {
    return "bloom" + chunk.getBloom_filter_offset();
  }

  public @Nullable Bloom cachedBloomFilter(ColumnMetaData chunk) {
    try (Copy copy = cache.open(source, bloomForm(chunk), Use.BACKGROUND)) {
      return copy == null
          ? null
          : copy.parsed(Bloom.class, Bloom::read, bloom -> chunk.getBloom_filter_length());
    }
  }

  public Bloom fetchBloomFilter(ColumnMetaData chunk) {
    byte[] bytes = ranges.read(chunk.getBloom_filter_offset(), chunk.getBloom_filter_length());
    Bloom bloom = Bloom.of(bytes);
    cache.offer(source, bloomForm(chunk), bytes.length, path -> Files.write(path, bytes));
    return bloom;
  }

  public Runnable stop() {
    return ranges.stop();
  }
}
