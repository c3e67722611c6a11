package io.lakegate.lake.duckdb.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a process holds in RAM, heap and native memory together. */
public final class ResidentSize {
  /** Elsewhere than on Linux a reading costs a process, and so is taken less often. */
  static final boolean IS_CHEAP = Files.isReadable(Path.of("/proc/self/status"));

  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+)");

  private ResidentSize() {}

  /** In bytes; 0 once the process is gone. */
  public static long of(long pid) {
    try (InputStream in = open(pid)) {
      Matcher size =
          RESIDENT.matcher((IS_CHEAP ? "" : "VmRSS:") + new String(in.readAllBytes(), UTF_8));
      return size.find() ? 1024 * Long.parseLong(size.group(1)) : 0;
    } catch (IOException e) {
      return 0;
    }
  }

  private static InputStream open(long pid) throws IOException {
    return IS_CHEAP
        ? Files.newInputStream(Path.of("/proc/" + pid + "/status"))
        : new ProcessBuilder("ps", "-o", "rss=", "-p", Long.toString(pid)).start().getInputStream();
  }
}
