package io.lakegate.api;

import java.util.concurrent.ThreadFactory;

/** Threads for background work that must not keep the process alive. */
public final class Threads {
  private Threads() {}

  public static ThreadFactory daemons(String name) {
    return daemons(name, 0);
  }

  /** A stack size of 0 is the JVM's default. */
  public static ThreadFactory daemons(String name, long stackBytes) {
    return work -> {
      Thread thread = new Thread(null, work, name, stackBytes);
      thread.setDaemon(true);
      return thread;
    };
  }
}
