package io.lakegate.loadtest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What processes have used of the processors, on Linux. */
final class CpuTime {
  private static final double TICKS_PER_SECOND = 100;

  private CpuTime() {}

  /** Of a process with its descendants, ended ones too, but for those that are left out. */
  static double seconds(ProcessHandle process, Predicate<ProcessHandle> leftOut) {
    return own(process)
        + process.children().filter(leftOut.negate()).mapToDouble(c -> seconds(c, leftOut)).sum();
  }

  private static double own(ProcessHandle process) {
    try {
      String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
      // User and system time, then those of the children that it has waited for.
      return Stream.of(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1))
              .skip(11)
              .limit(4)
              .mapToLong(Long::parseLong)
              .sum()
          / TICKS_PER_SECOND;
    } catch (IOException ended) {
      return 0;
    }
  }
}
