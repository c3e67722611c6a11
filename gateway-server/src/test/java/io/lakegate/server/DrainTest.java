package io.lakegate.server;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakegate.server.mysql.MysqlDriver;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrainTest {
  private static final String MANY_ROWS = "SELECT i FROM generate_series(1, 20000) i";

  @TempDir Path folder;

  @Test
  void whatHasBegunEndsAndNothingElseBegins() throws Exception {
    try (TestGateway gateway = TestGateway.start(folder, "drain-timeout: 1h");
        Connection reader = gateway.connect();
        Connection writer = gateway.connect();
        Connection idle = gateway.connect()) {
      ResultSet open = halfRead(reader);
      writer.setAutoCommit(false);
      execute(writer, "CREATE TABLE t (id int)");

      Future<?> stopped = drain(gateway);
      TestApi api = new TestApi(gateway.gateway().adminUrl());
      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> api.send("GET", "/readyz", "").statusCode() == 503);

      assertFails(idle, "CREATE TABLE u (id int)", "57P01", "Nothing was run");
      assertThatThrownBy(gateway::connect).hasMessageContaining("shutting down");
      assertThatThrownBy(() -> MysqlDriver.MARIADB.connect(gateway, "public"))
          .hasMessageContaining("shutting down");
      assertThat(rows(open)).hasSize(20000);
      execute(writer, "INSERT INTO t VALUES (2)");
      assertThat(rows(writer, "SELECT id FROM t")).containsExactly("2");
      writer.commit();
      stopped.get(60, SECONDS);
    }
  }

  @Test
  void whatOutlastsTheTimeoutIsCutOff() throws Exception {
    try (TestGateway gateway = TestGateway.start(folder, "drain-timeout: 50ms");
        Connection reader = gateway.connect()) {
      ResultSet open = halfRead(reader);

      drain(gateway).get(60, SECONDS);

      assertThatThrownBy(() -> rows(open)).isInstanceOf(SQLException.class);
    }
  }

  private static ResultSet halfRead(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    Statement statement = connection.createStatement();
    statement.setFetchSize(5000);
    return statement.executeQuery(MANY_ROWS);
  }

  private static Future<?> drain(TestGateway gateway) {
    FutureTask<Object> task = new FutureTask<>(gateway.gateway()::drainAndClose, null);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }
}
