package io.lakegate.server.flight;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakegate.server.TestGateway;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Flight SQL JDBC driver, unmodified. */
class FlightJdbcTest {
  private static final Calendar UTC = Calendar.getInstance(TimeZone.getTimeZone("UTC"));

  @TempDir static Path folder;
  private static TestGateway gateway;
  private static Connection flight;

  @BeforeAll
  static void start() throws SQLException {
    gateway =
        TestGateway.start(
            folder,
            """
            users:
              ana: {password: correct horse, admin: true}
              bot: {password: correct horse, token: a-token-of-the-bot-0123456789, endpoints: [agents]}
            endpoints:
              lakegate: {}
              agents: {guards: {read-only: true}}
              masked:
                guards:
                  max-rows: 2
                  tables: {allow: ["lake.shop.*"]}
                  masks: [{column: "*.amount", with: redact}, {column: "*.note", with: exclude}]
            """);
    EveryType.create(gateway, "kinds");
    flight = FlightFixture.jdbc(gateway, "ana", "lakegate");
    execute(
        flight,
        "CREATE SCHEMA shop",
        "CREATE TABLE shop.orders (id bigint NOT NULL, amount numeric(10,2), day date, ts timestamp, note text)",
        """
        INSERT INTO shop.orders VALUES (1, -0.05, '1969-12-31', '1969-12-31 23:59:59.5', 'why?'),
          (2, 19.99, '2024-02-29', '2024-02-29 12:00', 'b'), (3, NULL, NULL, NULL, NULL),
          (4, 0, '2025-01-01', '2025-01-01', ''), (5, 1, '2025-01-02', '2025-01-02', 'e')""");
  }

  @AfterAll
  static void stop() throws SQLException {
    flight.close();
    gateway.close();
  }

  @Test
  void aQueryIsNotTakenForAnUpdateAndRunsOnce() throws SQLException {
    String sql = "SELECT id AS once FROM shop.orders ORDER BY id";
    try (Statement statement = flight.createStatement()) {
      assertThat(statement.execute(sql)).isTrue();
      assertThat(rows(statement.getResultSet())).containsExactly("1", "2", "3", "4", "5");
    }
    assertThat(
            rows(flight, "SELECT protocol, status FROM system.queries WHERE sql = '" + sql + "'"))
        .containsExactly("flight|ok");
  }

  @Test
  void everyWayToWriteWritesOnce() throws SQLException {
    execute(flight, "CREATE TABLE written (n integer)");
    try (Statement statement = flight.createStatement();
        PreparedStatement insert = flight.prepareStatement("INSERT INTO written VALUES (?)")) {
      assertThat(statement.executeUpdate("INSERT INTO written VALUES (1), (2)")).isEqualTo(2);
      assertThat(statement.execute("INSERT INTO written VALUES (3)")).isFalse();
      insert.setInt(1, 4);
      assertThat(insert.executeUpdate()).isOne();
    }
    try (PreparedStatement insert = flight.prepareStatement("INSERT INTO written VALUES (?)")) {
      insert.setInt(1, 5);
      insert.execute();
      for (int n : new int[] {6, 7}) {
        insert.setInt(1, n);
        insert.addBatch();
      }
      assertThat(IntStream.of(insert.executeBatch()).sum()).isEqualTo(2);
    }
    try (PreparedStatement insert = flight.prepareStatement("INSERT INTO written VALUES (?)")) {
      insert.setLong(1, (1L << 32) + 8);
      assertThatThrownBy(insert::executeUpdate).hasStackTraceContaining("22003");
    }
    assertThat(rows(flight, "SELECT n FROM written ORDER BY n"))
        .containsExactly("1", "2", "3", "4", "5", "6", "7");
  }

  @Test
  void aPreparedStatementGivesTheSameAnswersTenTimes() throws SQLException {
    try (PreparedStatement query =
        flight.prepareStatement("SELECT amount, day, note, '?' FROM shop.orders WHERE id=? -- ?")) {
      assertThat(query.getParameterMetaData().getParameterCount()).isOne();
      for (int run = 0; run < 10; run++) {
        query.setLong(1, 1);
        assertThat(rows(query.executeQuery())).containsExactly("-0.05|1969-12-31|why?|?");
        query.setNull(1, java.sql.Types.BIGINT);
        assertThat(rows(query.executeQuery())).isEmpty();
        query.setInt(1, 3);
        assertThat(rows(query.executeQuery())).containsExactly("null|null|null|?");
      }
    }
  }

  @Test
  void parametersOfEveryTypeArriveUnchanged() throws SQLException {
    execute(
        flight,
        """
        CREATE TABLE bound (b boolean, i integer, r real, d double precision, n numeric(10,2),
          s text, x bytea, day date, t time, ts timestamp, tz timestamptz, u uuid)""");
    Timestamp moment = Timestamp.from(Instant.parse("1969-12-31T23:59:58.125Z"));
    try (PreparedStatement insert =
        flight.prepareStatement("INSERT INTO bound VALUES (?,?,?,?,?,?,?,?,?,?,?,?)")) {
      insert.setBoolean(1, true);
      insert.setInt(2, Integer.MIN_VALUE);
      insert.setFloat(3, 1.5f);
      insert.setDouble(4, 0.1);
      insert.setBigDecimal(5, new BigDecimal("19.99"));
      insert.setString(6, "Zoë's 山");
      insert.setBytes(7, new byte[] {0, -1});
      insert.setDate(8, new Date(-86_400_000L), UTC);
      insert.setTime(9, new Time(45_296_500), UTC);
      insert.setTimestamp(10, moment, UTC);
      insert.setTimestamp(11, moment, UTC);
      insert.setString(12, "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
      insert.executeUpdate();
    }
    try (Connection postgres = gateway.connect()) {
      execute(postgres, "SET TIME ZONE 'UTC'");
      assertThat(rows(postgres, "SELECT * FROM bound"))
          .containsExactly(
              "t|-2147483648|1.5|0.1|19.99|Zoë's 山|\\x00ff|1969-12-31|12:34:56.5"
                  + "|1969-12-31 23:59:58.125|1969-12-31 23:59:58.125+00"
                  + "|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
    }
    try (PreparedStatement query =
        flight.prepareStatement(
            "SELECT round(amount, ?), '{\"a\":1}'::jsonb ?? 'a' FROM shop.orders WHERE amount = ? LIMIT ?")) {
      query.setInt(1, 1);
      query.setBigDecimal(2, new BigDecimal("19.99"));
      query.setInt(3, 5);
      try (ResultSet result = query.executeQuery()) {
        assertThat(result.next()).isTrue();
        assertThat(result.getBigDecimal(1)).isEqualByComparingTo("20");
        assertThat(result.getBoolean(2)).isTrue();
      }
    }
  }

  @Test
  void everyIcebergTypeKeepsItsEdgeValuesAndNulls() throws SQLException {
    try (Statement statement = flight.createStatement();
        ResultSet result = statement.executeQuery("SELECT * FROM kinds ORDER BY id")) {
      assertThat(result.next()).isTrue();
      assertThat(result.getBoolean("b")).isFalse();
      assertThat(result.getInt("i")).isEqualTo(Integer.MIN_VALUE);
      assertThat(result.getLong("l")).isEqualTo(Long.MIN_VALUE);
      assertThat(result.getFloat("f")).isNaN();
      assertThat(result.getDouble("d")).isEqualTo(Double.NEGATIVE_INFINITY);
      assertThat(result.getBigDecimal("n")).isEqualTo("-9999999999999999999999999999.9999999999");
      assertThat(result.getString("day")).isEqualTo("1969-12-31");
      assertThat(result.getTime("t", UTC).getTime()).isZero();
      assertThat(result.getObject("ts", LocalDateTime.class))
          .isEqualTo("1969-12-31T23:59:59.999999");
      assertThat(result.getObject("tz", Instant.class)).isEqualTo("1969-12-31T23:59:59.999999Z");
      assertThat(result.getString("s")).isEmpty();
      assertThat(result.getString("u")).isEqualTo("00000000-0000-0000-0000-000000000000");
      assertThat(result.getBytes("bin")).isEmpty();
      assertThat(result.getBytes("fix")).containsExactly(0, 0);
      assertThat((Object[]) result.getArray("list").getArray()).isEmpty();

      assertThat(result.next()).isTrue();
      assertThat(result.getLong("l")).isEqualTo(Long.MAX_VALUE);
      assertThat(result.getDouble("d")).isEqualTo(Double.MAX_VALUE);
      assertThat(result.getString("day")).isEqualTo("9999-12-31");
      assertThat(result.getString("s")).isEqualTo("山🌋'");
      assertThat(result.getBytes("bin")).containsExactly(0, -1);
      assertThat((Object[]) result.getArray("list").getArray()).containsExactly(1, null);
      assertThat(result.getObject("map").toString()).isEqualTo("{\"k\":7}");
      assertThat(result.getObject("struct").toString()).isEqualTo("{\"x\":1,\"y\":\"why\"}");

      assertThat(result.next()).isTrue();
      for (int column = 2; column <= result.getMetaData().getColumnCount(); column++) {
        assertThat(result.getString(column)).as("column %d", column).isNull();
      }
      assertThat(result.next()).isFalse();
    }
  }

  @Test
  void aFetchSizeLosesNoRowsWhileAnotherResultIsRead() throws SQLException {
    try (Statement statement = flight.createStatement()) {
      statement.setFetchSize(2);
      try (ResultSet result = statement.executeQuery("SELECT * FROM generate_series(1, 9000)")) {
        long sum = 0;
        while (result.next()) {
          sum += result.getLong(1);
          if (result.getLong(1) == 3) {
            assertThat(rows(flight, "SELECT count(*) FROM shop.orders")).containsExactly("5");
          }
        }
        assertThat(sum).isEqualTo(9000L * 9001 / 2);
      }
    }
  }

  @Test
  void cancelStopsTheEngineAndTheSessionGoesOn() throws Exception {
    ExecutorService runner = Executors.newSingleThreadExecutor();
    try (Connection connection = FlightFixture.jdbc(gateway, "ana", "lakegate");
        Statement statement = connection.createStatement()) {
      Future<?> query = runner.submit(() -> statement.executeQuery(FlightFixture.ENDLESS));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> rows(flight, "SELECT running FROM system.engines").equals(List.of("1")));
      statement.cancel();

      assertThatThrownBy(() -> query.get(1, TimeUnit.MINUTES))
          .isInstanceOf(ExecutionException.class);
      assertThat(rows(connection, "SELECT 1")).containsExactly("1");
      assertThat(rows(flight, "SELECT status FROM system.queries WHERE sql LIKE '% = 8'"))
          .containsExactly("cancelled");
    } finally {
      runner.shutdownNow();
    }
  }

  @Test
  void aToolCanBrowse() throws SQLException {
    DatabaseMetaData meta = flight.getMetaData();

    assertThat(meta.getDatabaseProductName()).isEqualTo("Lakegate");
    assertThat(meta.getSQLKeywords()).contains("SELECT");
    assertThat(meta.supportsFullOuterJoins()).isTrue();
    assertThat(rows(meta.getCatalogs())).containsExactly("lakegate");
    assertThat(rows(meta.getSchemas())).containsExactly("public|lakegate", "shop|lakegate");
    assertThat(rows(meta.getTableTypes())).containsExactly("TABLE", "VIEW");
    assertThat(rows(meta.getTables("lakegate", "sho_", "%", new String[] {"TABLE"})))
        .singleElement()
        .asString()
        .startsWith("lakegate|shop|orders|TABLE");
    assertThat(rows(meta.getTables("other", null, null, null))).isEmpty();
    TestGateway.execute(flight, "CREATE VIEW shop.recent AS TABLE shop.orders");
    assertThat(rows(meta.getTables(null, null, null, new String[] {"VIEW"})))
        .singleElement()
        .asString()
        .startsWith("lakegate|shop|recent|VIEW");
    TestGateway.execute(flight, "DROP VIEW shop.recent");
    assertThat(rows(meta.getTables(null, "shop", "order\\_", null))).isEmpty();
    assertThat(rows(meta.getPrimaryKeys(null, "shop", "orders"))).isEmpty();
    assertThat(rows(meta.getImportedKeys(null, "shop", "orders"))).isEmpty();
    assertThat(rows(meta.getExportedKeys(null, "shop", "orders"))).isEmpty();
    assertThat(rows(meta.getCrossReference(null, "shop", "orders", null, "shop", "orders")))
        .isEmpty();
    List<String> columns = new ArrayList<>();
    try (ResultSet result = meta.getColumns(null, "shop", "orders", "%")) {
      while (result.next()) {
        columns.add(
            Stream.of("COLUMN_NAME", "TYPE_NAME", "IS_NULLABLE", "COLUMN_SIZE", "DECIMAL_DIGITS")
                .map(name -> text(result, name))
                .collect(joining(" ")));
      }
    }
    assertThat(columns).hasSize(5).startsWith("id bigint NO 19 0", "amount numeric YES 10 2");
    assertThat(rows(flight, "SELECT count(*) FROM lakegate.shop.orders")).containsExactly("5");
  }

  @Test
  void aGuardedUserIsShownOnlyWhatTheyMayReadAndToldOfACut() throws SQLException {
    try (Connection masked = FlightFixture.jdbc(gateway, "ana", "masked")) {
      DatabaseMetaData meta = masked.getMetaData();

      assertThat(rows(meta.getSchemas())).containsExactly("shop|masked");
      assertThat(rows(meta.getColumns(null, null, null, null)))
          .map(row -> row.split("\\|"))
          .map(row -> row[2] + "." + row[3] + " " + row[5])
          .containsExactly(
              "orders.id bigint",
              "orders.amount text",
              "orders.day date",
              "orders.ts timestamp without time zone");
      assertThat(rows(masked, "SELECT amount FROM shop.orders WHERE id = 1"))
          .containsExactly("***");
      assertThatThrownBy(() -> rows(masked, "SELECT id FROM shop.orders"))
          .hasStackTraceContaining("54000");
    }
  }

  @Test
  void aCastTakesWhatTheDriverCannotBind() throws SQLException {
    try (PreparedStatement query =
        flight.prepareStatement(
            "SELECT id + ?::bigint FROM shop.orders WHERE amount > ?::text::numeric")) {
      query.setLong(1, 10);
      query.setString(2, "19.989");

      assertThat(rows(query.executeQuery())).containsExactly("12");
    }
  }

  private static String text(ResultSet result, String column) {
    try {
      return result.getString(column);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  /** The driver throws for a fact that the server leaves out. */
  @Test
  void everyFactAboutTheServerIsKnown() throws Exception {
    DatabaseMetaData meta = flight.getMetaData();
    for (Method method : meta.getClass().getDeclaredMethods()) {
      if (method.getParameterCount() == 0
          && java.lang.reflect.Modifier.isPublic(method.getModifiers())) {
        Object fact = method.invoke(meta);
        assertThat(fact).as(method.getName()).isNotNull();
        if (fact instanceof ResultSet result) {
          result.close();
        }
      }
    }
    assertThat(meta.supportsConvert(java.sql.Types.INTEGER, java.sql.Types.BIGINT)).isFalse();
  }

  @Test
  void aTokenLogsInAndTheEndpointsGuardsApply() throws SQLException {
    String url = gateway.gateway().flightUrl("agents");
    try (Connection bot =
        DriverManager.getConnection(url + "&token=a-token-of-the-bot-0123456789")) {
      execute(bot, "SET search_path = shop");

      assertThat(rows(bot, "SELECT current_user, current_database(), count(*) FROM orders"))
          .containsExactly("bot|agents|5");
      assertThatThrownBy(() -> execute(bot, "/* nightly */ DELETE FROM orders"))
          .hasMessageContainingAll("read-only", "25006");
      assertThatThrownBy(() -> execute(bot, "SELECT 1; COMMIT; DELETE FROM orders"))
          .hasMessageContaining("one statement");
    }
    assertThatThrownBy(() -> FlightFixture.jdbc(gateway, "bot", "lakegate"))
        .hasMessageContainingAll("may not use endpoint", "header \"endpoint\": agents");
    assertThatThrownBy(() -> DriverManager.getConnection(url, "bot", "wrong"))
        .hasMessageContaining("UNAUTHENTICATED");
  }
}
