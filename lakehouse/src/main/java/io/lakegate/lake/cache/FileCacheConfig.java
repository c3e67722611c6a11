package io.lakegate.lake.cache;

import java.nio.file.Path;

/**
 * Where the file cache lies, and how large it may grow.
 *
 * @param folder for one process alone; what it holds is kept across restarts
 */
public record FileCacheConfig(Path folder, long bytes) {
  public static final long DEFAULT_BYTES = 10L << 30;
}
