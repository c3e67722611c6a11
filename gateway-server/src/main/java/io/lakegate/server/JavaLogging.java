package io.lakegate.server;

import ch.qos.logback.classic.jul.LevelChangePropagator;
import org.slf4j.bridge.SLF4JBridgeHandler;

/**
 * Sends what libraries write to {@code java.util.logging} through our log. Drivers put whole
 * connection URLs there, which would otherwise reach the console past {@link LogSecrets}.
 */
public final class JavaLogging extends LevelChangePropagator {
  /** For Logback. */
  public JavaLogging() {}

  @Override
  public void start() {
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    super.start();
  }
}
