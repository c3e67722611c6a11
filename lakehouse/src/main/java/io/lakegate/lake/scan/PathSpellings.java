package io.lakegate.lake.scan;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;

/**
 * Spells a file's path differently each time that the file has been replaced. DuckDB caches footers
 * by the path's text, cannot be told to forget one, and takes a file of the same size and second
 * for the same file. The state is static, as it must outlast every DuckDB of this process.
 */
final class PathSpellings {
  /** Paths share slots. That changes a spelling for no reason, but never repeats one. */
  private static final int SLOTS = 1 << 18;

  private static final long[] CHANGED_AT = new long[SLOTS];
  private static final int[] VERSIONS = new int[SLOTS];

  private PathSpellings() {}

  static String of(String path) {
    int version;
    try {
      // Unlike the time of modification, this one cannot be set back.
      FileTime changed = (FileTime) Files.getAttribute(Path.of(path), "unix:ctime");
      version = version(Math.floorMod(path.hashCode(), SLOTS), changed.to(TimeUnit.NANOSECONDS));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (version == 0) {
      return path;
    }
    int name = path.lastIndexOf('/');
    String detour = Integer.toBinaryString(version).replace("0", "/").replace("1", "/.");
    return path.substring(0, name) + detour + path.substring(name);
  }

  private static synchronized int version(int slot, long changedAt) {
    if (CHANGED_AT[slot] != 0 && CHANGED_AT[slot] != changedAt) {
      VERSIONS[slot]++;
    }
    CHANGED_AT[slot] = changedAt;
    return VERSIONS[slot];
  }
}
