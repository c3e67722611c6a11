package io.lakegate.server.cli;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/** Ends a serving process cleanly on SIGTERM and Ctrl-C. */
final class Termination {
  private static final AtomicBoolean BEGUN = new AtomicBoolean();

  private Termination() {}

  static boolean hasBegun() {
    return BEGUN.get();
  }

  /** Runs the action on a signal, or as the process exits. It must bear being run twice. */
  static void onExit(Runnable close) {
    onExit(close, close);
  }

  /**
   * The first signal drains, and a second one cuts that short. The drain cannot be a shutdown hook:
   * those run all at once, and Iceberg's own stops the threads that a commit needs.
   */
  static void onExit(Runnable drain, Runnable close) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  BEGUN.set(true);
                  close.run();
                },
                "shutdown"));
    Runnable stop =
        () -> {
          try {
            if (!BEGUN.getAndSet(true)) {
              drain.run();
            }
          } finally {
            // A stop that was asked for is no failure, though the JVM's own exit code says so.
            System.exit(0);
          }
        };
    handle("TERM", stop);
    handle("INT", stop);
  }

  /** Returns only if interrupted. */
  static void await() throws InterruptedException {
    new CountDownLatch(1).await();
  }

  /** The JVM's only API for signals cannot be named without a compiler warning. */
  private static void handle(String signalName, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      var run = MethodHandles.publicLookup().unreflect(Runnable.class.getMethod("run"));
      var onSignal = MethodHandles.dropArguments(run.bindTo(action), 0, signal);
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance(signalName),
              MethodHandleProxies.asInterfaceInstance(handler, onSignal));
    } catch (ReflectiveOperationException e) {
      LoggerFactory.getLogger(Termination.class).debug("SIG{} is left to the JVM", signalName, e);
    }
  }
}
