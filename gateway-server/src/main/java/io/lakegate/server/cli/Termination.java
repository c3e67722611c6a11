package io.lakegate.server.cli;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.CountDownLatch;
import org.slf4j.LoggerFactory;

/** Ends a serving process cleanly on SIGTERM and Ctrl-C. */
final class Termination {
  private static volatile boolean begun;

  private Termination() {}

  static boolean hasBegun() {
    return begun;
  }

  /** Runs the action as the process exits. */
  static void onExit(Runnable action) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  begun = true;
                  action.run();
                },
                "shutdown"));
    exitWithZeroOn("TERM");
    exitWithZeroOn("INT");
  }

  /** Returns only if interrupted. */
  static void await() throws InterruptedException {
    new CountDownLatch(1).await();
  }

  /**
   * A stop that was asked for is no failure, but the JVM would exit with 128 plus the signal. Its
   * only API for signals cannot be named without a compiler warning, hence the reflection.
   */
  private static void exitWithZeroOn(String signalName) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      var exit = MethodHandles.publicLookup().unreflect(System.class.getMethod("exit", int.class));
      var onSignal =
          MethodHandles.dropArguments(MethodHandles.insertArguments(exit, 0, 0), 0, signal);
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance(signalName),
              MethodHandleProxies.asInterfaceInstance(handler, onSignal));
    } catch (ReflectiveOperationException e) {
      LoggerFactory.getLogger(Termination.class)
          .debug("SIG{} keeps the JVM's own exit code", signalName, e);
    }
  }
}
