package io.lakegate.server.conformance;

import io.lakegate.engine.trino.TestTrino;
import io.lakegate.lake.Lakehouse;
import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** A gateway whose engines are DuckDB, as {@code local}, and the real Trino, as {@code cluster}. */
record TrinoGateway(TestGateway gateway, TestTrino trino) implements AutoCloseable {
  static TrinoGateway start(Path folder) {
    // Trino can only attach a catalog that a first run has made.
    TestGateway.start(folder).close();
    TestTrino trino = TestTrino.attach("lake", folder.resolve("data/catalogs/lake"));
    String engines =
        """
        engines:
          local: {type: duckdb}
          cluster: {type: trino, url: "%s", properties: {user: lakegate}, catalogs: {lake: %s}, price: {per-hour: 1}}
        """;
    return new TrinoGateway(
        TestGateway.start(folder, engines.formatted(TestTrino.url(), trino.catalog())), trino);
  }

  Connection on(String engine) throws SQLException {
    Connection connection = gateway.connect("ana", "lakegate?preferQueryMode=simple");
    TestGateway.execute(connection, "SET lakegate.engine = " + engine);
    return connection;
  }

  Lakehouse lakehouse() {
    return gateway.gateway().lakehouse();
  }

  @Override
  public void close() {
    gateway.close();
    trino.close();
  }
}
