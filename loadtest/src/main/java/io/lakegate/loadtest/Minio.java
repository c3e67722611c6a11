package io.lakegate.loadtest;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A real MinIO on loopback, with the bucket {@code lake}. */
final class Minio implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final int port;
  private final Process process;

  Minio(Path folder) throws IOException, InterruptedException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path log = folder.resolve("minio.log");
    process =
        new ProcessBuilder(".ci/service", "minio", "" + port, folder.resolve("minio").toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!isReady()) {
      if (process.waitFor(100, TimeUnit.MILLISECONDS) || System.nanoTime() - deadline > 0) {
        throw new IOException("MinIO did not start:\n" + Files.readString(log));
      }
    }
  }

  private boolean isReady() {
    try {
      URI.create("http://127.0.0.1:" + port + "/minio/health/cluster").toURL().openStream().close();
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  int port() {
    return port;
  }

  /** Iceberg's properties for reaching it, at its own port or a relay's. */
  static Map<String, String> properties(int port) {
    return Map.of(
        "s3.endpoint", "http://127.0.0.1:" + port,
        "s3.path-style-access", "true",
        "s3.access-key-id", "lakegate",
        "s3.secret-access-key", "lakegate-secret",
        "client.region", "us-east-1");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
