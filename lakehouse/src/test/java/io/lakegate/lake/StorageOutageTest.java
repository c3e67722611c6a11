package io.lakegate.lake;

import static io.lakegate.lake.TestLake.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CatalogType;
import io.lakegate.lake.catalog.Waits;
import io.lakegate.lake.write.WriteOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Files;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A JDBC catalog whose table lies in an S3 that refuses every request, or answers none. */
class StorageOutageTest {
  private static final String IN_S3 = "s3://lake/t/00001-a.metadata.json";

  @TempDir Path folder;
  private final AtomicInteger requests = new AtomicInteger();
  private final Cancellation statement = new Cancellation();
  private volatile int status;
  private HttpServer s3;
  private TestLake lake;
  private TableName name;

  @BeforeEach
  void startS3() throws IOException {
    s3 = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    s3.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.getRequestBody().readAllBytes();
          if (status == 0) {
            statement.cancel("enough");
          } else if (status < 0) {
            exchange.close();
          } else {
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
          }
        });
    s3.start();
  }

  @AfterEach
  void close() {
    s3.stop(0);
    lake.close();
  }

  private void open(String socketTimeoutMillis) {
    Map<String, String> properties =
        Map.of(
            "uri", database(),
            "warehouse", folder.resolve("warehouse").toString(),
            "s3.endpoint", "http://127.0.0.1:" + s3.getAddress().getPort(),
            "s3.path-style-access", "true",
            "s3.access-key-id", "key",
            "s3.secret-access-key", "secret",
            "client.region", "us-east-1",
            "http-client.apache.socket-timeout-ms", socketTimeoutMillis,
            "lakegate.timeout-ms", "600000");
    lake =
        new TestLake(
            folder,
            CatalogContract.external(CatalogType.JDBC, properties),
            FileCacheConfig.DEFAULT_BYTES);
    name = lake.create(Types.NestedField.optional(1, "id", Types.IntegerType.get()));
  }

  private String database() {
    return "jdbc:sqlite:" + folder.resolve("jdbc.db");
  }

  private void moveMetadata(String location) throws SQLException {
    try (Connection connection = DriverManager.getConnection(database());
        Statement update = connection.createStatement()) {
      update.execute("UPDATE iceberg_tables SET metadata_location = '" + location + "'");
    }
  }

  @Test
  void aFailingStoreIsRetriedByItsClientAlone() throws SQLException {
    open("60000");
    moveMetadata(IN_S3);

    status = 403;
    assertFails(ErrorCode.INSUFFICIENT_PRIVILEGE, "denied", () -> lake.rows(name));
    assertThat(requests.getAndSet(0)).isOne();

    status = 500;
    assertFails(ErrorCode.IO_ERROR, "answered with an error", () -> lake.rows(name));
    assertThat(requests).hasValue(4);

    status = -1;
    assertFails(ErrorCode.IO_ERROR, "closed the connection", () -> lake.rows(name));
  }

  @Test
  void anUnsupportedStoreIsNamedAsTheCause() throws SQLException {
    open("60000");
    moveMetadata("hdfs://nowhere/t/00001-a.metadata.json");

    assertFails(ErrorCode.FEATURE_NOT_SUPPORTED, "hdfs://", () -> lake.rows(name));
  }

  @Test
  void aSilentStoreTimesOut() throws SQLException {
    open("50");
    moveMetadata(IN_S3);

    assertFails(ErrorCode.IO_ERROR, "did not answer in time", () -> lake.rows(name));
  }

  @Test
  void cancellingEndsTheWaitForAMetadataFile() throws SQLException {
    open("60000");
    moveMetadata(IN_S3);

    assertFails(
        ErrorCode.QUERY_CANCELED, "enough", () -> Waits.during(statement, () -> lake.rows(name)));
  }

  @Test
  void anInsertThatCannotStoreItsManifestSurelyFailed() throws SQLException {
    open("60000");
    WriteTarget target = lake.lakehouse.view().appendTo(name);
    TableMetadata local = ((HasTableOperations) lake.table(name)).operations().current();
    Path edited = folder.resolve("00001-b.metadata.json");
    TableMetadataParser.write(
        TableMetadata.buildFrom(local)
            .setProperties(Map.of("write.metadata.path", "s3://lake/t"))
            .build(),
        Files.localOutput(edited.toFile()));
    moveMetadata(edited.toString());
    status = 500;

    assertFails(
        ErrorCode.IO_ERROR,
        "answered with an error",
        () -> target.write(table -> lake.write(table, "SELECT 1", WriteOptions.of(table))));
    assertThat(TestLake.filesUnder(folder.resolve("warehouse").toString()))
        .noneMatch(file -> file.toString().endsWith(".parquet"));
  }
}
