package io.lakegate.loadtest;

import io.lakegate.lake.duckdb.process.ResidentSize;
import java.util.stream.LongStream;

/** What a process and its children hold in RAM, heap and native memory together, on Linux. */
final class ResidentMemory {
  private ResidentMemory() {}

  static long of(long pid) {
    return family(pid).map(ResidentSize::of).sum();
  }

  static LongStream family(long pid) {
    return LongStream.concat(
        LongStream.of(pid),
        ProcessHandle.of(pid).stream()
            .flatMap(ProcessHandle::children)
            .mapToLong(ProcessHandle::pid));
  }
}
