package io.lakegate.loadtest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What this process holds in RAM, heap and native memory together, as Linux counts it. */
final class ResidentMemory {
  private ResidentMemory() {}

  static long now() throws IOException {
    return of(ProcessHandle.current().pid());
  }

  /** The same for another process. */
  static long of(long pid) throws IOException {
    return bytes(pid, "VmRSS:");
  }

  static long peak() throws IOException {
    return bytes(ProcessHandle.current().pid(), "VmHWM:");
  }

  static void resetPeak() throws IOException {
    Files.writeString(Path.of("/proc/self/clear_refs"), "5");
  }

  private static long bytes(long pid, String label) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
        .filter(line -> line.startsWith(label))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
