package io.lakegate.lake.duckdb.worker;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps a user with many statements from having more of the processors than a user with one. Each
 * statement computes on its own thread, so the threads of a crowd get a lower priority.
 */
public final class CpuShares {
  /** A level of niceness weighs a fifth less, so each of these steps weighs 0.41 of the last. */
  private static final int NICENESS_PER_STEP = 4;

  private static final double STEP = Math.pow(1.25, NICENESS_PER_STEP);
  private static final int STEPS = Thread.NORM_PRIORITY - Thread.MIN_PRIORITY;

  private CpuShares() {}

  /** Without these the JVM ignores priorities. Lowering one needs no privilege. */
  public static List<String> jvmOptions() {
    List<String> options = new ArrayList<>(List.of("-XX:ThreadPriorityPolicy=1"));
    for (int step = 1; step <= STEPS; step++) {
      options.add(
          "-XX:JavaPriority%s_To_OSPriority=%s"
              .formatted(Thread.NORM_PRIORITY - step, step * NICENESS_PER_STEP));
    }
    return options;
  }

  /** The priority at which that many statements weigh about as much as the instance's threads. */
  static int priority(int statements, int threads) {
    long steps = Math.round(Math.log((double) statements / threads) / Math.log(STEP));
    return Thread.NORM_PRIORITY - (int) Math.max(0, Math.min(STEPS, steps));
  }

  /** A thread cannot get its priority back, so it is replaced after its statement. */
  static void apply(Collection<WorkerConnection> connections) {
    Map<String, List<Thread>> byUser = new HashMap<>();
    for (WorkerConnection connection : connections) {
      Thread thread = connection.computing();
      if (thread != null) {
        byUser.computeIfAbsent(connection.user(), user -> new ArrayList<>()).add(thread);
      }
    }
    byUser.values().forEach(crowd -> lower(crowd, priority(crowd.size(), Instance.threads())));
  }

  @SuppressWarnings("ThreadPriorityCheck") // The options above make the system honour it.
  private static void lower(List<Thread> threads, int priority) {
    threads.forEach(thread -> thread.setPriority(Math.min(priority, thread.getPriority())));
  }
}
