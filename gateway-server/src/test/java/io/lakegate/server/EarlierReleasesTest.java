package io.lakegate.server;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a release stored opens, whole, in this one. A release's archive is made once, by running
 * this with {@code -Dlakegate.release=VERSION}, and is never made again.
 */
class EarlierReleasesTest {
  private static final String CONFIG =
      """
      users:
        ana: {password: %1$s, admin: true}
        bob:
          password: %1$s
          guards:
            masks: [{column: lake.shop.orders.email, with: hash}]
            approval: {writes: true, expires-after: 30d}
      state: {keep-queries-for: 3650d, keep-events-for: 3650d, keep-audit-for: 3650d}
      """
          .formatted(TestGateway.PASSWORD);

  @ParameterizedTest
  @ValueSource(strings = "0.1.0")
  void aDataDirectoryOpens(String release) throws Exception {
    // Iceberg records absolute paths, so the folder is a fixed one, which runs take in turn.
    Path folder = Path.of("/tmp/lakegate-" + release + "-fixture");
    Path archive = Path.of("src/test/resources/releases", release + ".zip");
    try (FileChannel turn =
        FileChannel.open(
            Path.of(folder + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      turn.lock();
      if (release.equals(System.getProperty("lakegate.release"))) {
        delete(folder);
        fill(Files.createDirectories(folder));
        try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", true))) {
          copy(folder, zip.getPath("/"));
        }
      }
      delete(folder);
      try (FileSystem zip = FileSystems.newFileSystem(archive)) {
        copy(zip.getPath("/"), folder);
        check(folder);
      } finally {
        delete(folder);
      }
    }
  }

  private static void fill(Path folder) throws SQLException, IOException {
    try (TestGateway gateway = TestGateway.start(folder, CONFIG);
        Connection ana = gateway.connect();
        Connection bob = gateway.connect("bob", "lakegate")) {
      execute(
          ana,
          "CREATE SCHEMA shop",
          "CREATE TABLE shop.orders (id smallint, email varchar(40), total numeric(8, 2), doc jsonb)",
          "INSERT INTO shop.orders VALUES (2, 'b@example.com', 2.50, '{\"a\": 1}')",
          "INSERT INTO shop.orders VALUES (1, 'a@example.com', 1.25, NULL)",
          "SELECT total FROM shop.orders WHERE id = 2",
          "CALL system.rewrite_data_files(table => 'shop.orders', sort_order => 'id')");
      Files.write(folder.resolve("hashes"), rows(bob, "SELECT email FROM shop.orders ORDER BY id"));
      execute(bob, "SET lakegate.approval_wait = off");
      assertFails(bob, "CREATE TABLE shop.wanted (n int)", "55L01");
      TestApi.as("ana", gateway)
          .put(
              "/api/v1/routing-rules",
              List.of(
                  Map.of("name", "closed", "when", Map.of("shape", "join"), "deny", "no joins")));
    }
  }

  private static void check(Path folder) throws SQLException, IOException {
    try (TestGateway gateway = TestGateway.start(folder, CONFIG);
        Connection ana = gateway.connect();
        Connection bob = gateway.connect("bob", "lakegate")) {
      assertThat(rows(ana, "SELECT count(*) FROM system.queries WHERE sql LIKE 'INSERT%'"))
          .containsExactly("2");
      assertThat(rows(ana, "SELECT sort_key FROM system.maintenance_events")).contains("id");
      assertThat(rows(ana, "SELECT user_name FROM system.audit")).contains("bob");
      assertThat(rows(ana, "SELECT *, pg_typeof(id) FROM shop.orders ORDER BY id"))
          .containsExactly(
              "1|a@example.com|1.25|null|smallint", "2|b@example.com|2.50|{\"a\": 1}|smallint");
      assertThat(rows(ana, "SELECT count(*) FROM shop.orders.snapshots")).containsExactly("3");
      assertThat(rows(bob, "SELECT email FROM shop.orders ORDER BY id"))
          .isEqualTo(Files.readAllLines(folder.resolve("hashes")));
      assertFails(
          ana, "SELECT a.id FROM shop.orders a JOIN shop.orders b USING (id)", "42501", "no joins");
      execute(ana, "INSERT INTO shop.orders (id) VALUES (3)");
      assertThat(rows(ana, "SELECT sum(id) FROM shop.orders")).containsExactly("6");
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> all = Files.walk(from)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        Path target = to.resolve(from.relativize(file).toString());
        Files.createDirectories(target.getParent());
        Files.write(target, Files.readAllBytes(file));
      }
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> all = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
      for (Path entry : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(entry);
      }
    }
  }
}
