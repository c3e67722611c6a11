package io.lakegate.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.lake.catalog.CatalogType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.awaitility.Awaitility;

/** A server from {@code .ci/service} on a free port. Tests that use one are tagged "services". */
public record Service(Process process, int port) implements AutoCloseable {
  public static Service start(String name, Path parent) throws IOException {
    int port = freePort();
    Path log = parent.resolve(name + ".log");
    Process process =
        new ProcessBuilder(
                Path.of("../.ci/service").toAbsolutePath().toString(),
                name,
                Integer.toString(port),
                Files.createDirectories(parent.resolve(name)).toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Service service = new Service(process, port);
    try {
      Awaitility.await()
          .atMost(Duration.ofMinutes(5))
          .until(() -> !process.isAlive() || service.listens());
      assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
    } catch (RuntimeException e) {
      service.close();
      throw e;
    }
    return service;
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private boolean listens() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  /** Iceberg's properties for this server, if it is MinIO. */
  public Map<String, String> s3Properties() {
    return Map.of(
        "s3.endpoint", url(),
        "s3.path-style-access", "true",
        "s3.access-key-id", "lakegate",
        "s3.secret-access-key", "lakegate-secret",
        "client.region", "us-east-1");
  }

  /** A JDBC catalog named "lake" in the folder, with a warehouse of its own in this MinIO. */
  public CatalogConfig.External catalog(Path folder) {
    Map<String, String> properties = new HashMap<>(s3Properties());
    properties.put("uri", "jdbc:sqlite:" + folder.resolve("store.db"));
    properties.put("warehouse", "s3://lake/" + folder.getFileName());
    return new CatalogConfig.External(
        "lake", CatalogType.JDBC, "lake", properties, CatalogConfig.DEFAULT_REFRESH);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
