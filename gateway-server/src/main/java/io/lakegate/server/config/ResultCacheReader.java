package io.lakegate.server.config;

import io.lakegate.api.query.Amounts;
import io.lakegate.pipeline.cache.ResultCacheConfig;

/** The {@code result-cache} section. */
final class ResultCacheReader {
  private static final long DEFAULT_SIZE = Units.parseSize("64 MB");
  private static final long DEFAULT_MAX_RESULT = Units.parseSize("2 MB");
  private static final long LARGEST_RESULT = Units.parseSize("1 GB");

  private ResultCacheReader() {}

  static ResultCacheConfig read(Section section) {
    section.only("enabled", "size", "max-result");
    boolean enabled = section.flag("enabled", true);
    long size = section.size("size", DEFAULT_SIZE);
    long maxResult = section.size("max-result", Math.min(size, DEFAULT_MAX_RESULT));
    if (maxResult > Math.min(size, LARGEST_RESULT)) {
      throw section.error(
          "max-result",
          "must be at most the cache's size, and at most " + Amounts.size(LARGEST_RESULT));
    }
    return new ResultCacheConfig(enabled, size, maxResult);
  }
}
