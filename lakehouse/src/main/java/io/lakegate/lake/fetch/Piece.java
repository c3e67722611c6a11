package io.lakegate.lake.fetch;

import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.FileCache.Copy;
import io.lakegate.lake.catalog.FileCache.Use;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A local Parquet file, made or to be made, with a run of a stored file's rows.
 *
 * @param bytes about its size
 * @param missing what making it would have fetched, when it was planned
 * @param supersedes the forms that it makes needless
 */
public record Piece(
    FileCache cache,
    FileCache.Source source,
    String form,
    Rows rows,
    long bytes,
    Transfer missing,
    FileCache.Loader loader,
    List<String> supersedes) {

  /** Which of the stored file's rows a piece has. */
  public record Rows(long first, long count) {}

  /** Null unless it is cached. */
  public @Nullable Copy open(Use use) {
    return cache.open(source, form, use);
  }

  /**
   * Opens the piece, after making it if need be.
   *
   * @param aside a place for it if the cache has no room
   * @param stop throws once the caller should give up
   */
  public Copy load(Use use, Supplier<Path> aside, Runnable stop) {
    Copy copy = cache.load(source, form, bytes, use, loader, stop);
    if (copy == null) {
      return cache.loadAside(aside, loader);
    }
    supersedes.forEach(copy::supersede);
    return copy;
  }
}
