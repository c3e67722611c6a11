package io.lakegate.loadtest;

import io.lakegate.lake.duckdb.process.ResidentSize;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/**
 * What a gateway and its workers hold, on Linux.
 *
 * @param heap megabytes that survive a full collection
 * @param outside resident megabytes of its own process, beyond the whole heap
 * @param workers resident megabytes of its children
 */
record ProcessUse(long heap, long outside, long workers, long threads, long files) {
  static final String HEADING = "heap MB  native MB  workers MB  threads  files";

  static ProcessUse of(GatewayProcess gateway, int heapMegabytes) throws IOException {
    long own = ResidentSize.of(gateway.pid()) >> 20;
    long workers = gateway.residentMegabytes() - own;
    return new ProcessUse(
        liveBytes(gateway.pid()) >> 20,
        own - heapMegabytes,
        workers,
        entries(gateway, "task"),
        entries(gateway, "fd"));
  }

  private static long liveBytes(long pid) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process histogram = new ProcessBuilder(jcmd, Long.toString(pid), "GC.class_histogram").start();
    try (InputStream out = histogram.getInputStream()) {
      String text = new String(out.readAllBytes(), StandardCharsets.UTF_8).strip();
      return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1));
    }
  }

  private static long entries(GatewayProcess gateway, String folder) {
    return ResidentMemory.family(gateway.pid())
        .mapToObj(pid -> Path.of("/proc/" + pid, folder).toFile().list())
        .mapToLong(names -> names == null ? 0 : names.length)
        .sum();
  }

  /** The least of each figure: a leak raises that, and a busy moment does not. */
  static ProcessUse least(List<ProcessUse> samples) {
    return samples.stream()
        .reduce(
            (a, b) ->
                new ProcessUse(
                    Math.min(a.heap, b.heap),
                    Math.min(a.outside, b.outside),
                    Math.min(a.workers, b.workers),
                    Math.min(a.threads, b.threads),
                    Math.min(a.files, b.files)))
        .orElseThrow();
  }

  boolean isWithin(double factor, double nativeFactor, ProcessUse earlier) {
    return heap <= factor * earlier.heap
        && outside + workers <= nativeFactor * (earlier.outside + earlier.workers)
        && threads <= factor * earlier.threads
        && files <= factor * earlier.files;
  }

  String row() {
    return "%7d  %9d  %10d  %7d  %5d".formatted(heap, outside, workers, threads, files);
  }
}
