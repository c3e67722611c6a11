package io.lakegate.loadtest;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a gateway's process holds, on Linux.
 *
 * @param heap megabytes that survive a full collection
 * @param outside resident megabytes beyond the whole heap
 */
record ProcessUse(long heap, long outside, long threads, long files) {
  static final String HEADING = "heap MB  native MB  threads  files";

  static ProcessUse of(GatewayProcess gateway, int heapMegabytes) throws IOException {
    return new ProcessUse(
        liveBytes(gateway.pid()) >> 20,
        gateway.residentMegabytes() - heapMegabytes,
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

  private static long entries(GatewayProcess gateway, String folder) throws IOException {
    try (Stream<Path> entries = Files.list(Path.of("/proc/" + gateway.pid(), folder))) {
      return entries.count();
    }
  }

  /** The least of each figure: a leak raises that, and a busy moment does not. */
  static ProcessUse least(List<ProcessUse> samples) {
    return samples.stream()
        .reduce(
            (a, b) ->
                new ProcessUse(
                    Math.min(a.heap, b.heap),
                    Math.min(a.outside, b.outside),
                    Math.min(a.threads, b.threads),
                    Math.min(a.files, b.files)))
        .orElseThrow();
  }

  boolean isWithin(double factor, ProcessUse earlier) {
    return heap <= factor * earlier.heap
        && outside <= factor * earlier.outside
        && threads <= factor * earlier.threads
        && files <= factor * earlier.files;
  }

  String row() {
    return "%7d  %9d  %7d  %5d".formatted(heap, outside, threads, files);
  }
}
