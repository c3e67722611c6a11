package io.lakegate.server.mysql;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.lakegate.server.TestGateway;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What an application does through JDBC, with each driver. */
class MysqlDriversTest {
  private static final String BINARY = "useServerPrepStmts=true&emulateUnsupportedPstmts=false";
  private static final String ENDLESS =
      "SELECT sum(a.n * b.n % (c.n + d.n)) FROM numbers a, numbers b, numbers c, numbers d";

  @TempDir static Path folder;
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start(folder);
    try (Connection postgres = gateway.connect()) {
      execute(
          postgres,
          "CREATE SCHEMA shop",
          "CREATE TABLE shop.orders (id bigint NOT NULL, amount numeric(10,2), note text)",
          "INSERT INTO shop.orders SELECT x, x / 4.0, 'n' || x FROM generate_series(1, 5) x",
          "CREATE TABLE shop.numbers AS SELECT n FROM generate_series(1, 2000) n");
    }
    EveryType.create(gateway.gateway().lakehouse());
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  private static List<String> columns(ResultSet result, String... names) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (String name : names) {
          row.add(result.getString(name));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "CONNECTOR_J_8,false",
    "CONNECTOR_J_8,true",
    "CONNECTOR_J,false",
    "CONNECTOR_J,true",
    "MARIADB,true"
  })
  void browses(MysqlDriver driver, boolean informationSchema) throws Exception {
    try (Connection connection =
        driver.connect(gateway, "shop", "useInformationSchema=" + informationSchema)) {
      DatabaseMetaData meta = connection.getMetaData();

      assertThat(meta.getDatabaseMajorVersion()).isEqualTo(8);
      assertThat(connection.getCatalog()).isEqualTo("shop");
      assertThat(meta.getUserName()).startsWith("ana");
      assertThat(rows(meta.getCatalogs())).containsExactly("information_schema", "public", "shop");
      assertThat(
              columns(
                  meta.getTables("shop", null, "%", new String[] {"TABLE"}),
                  "TABLE_CAT",
                  "TABLE_NAME",
                  "TABLE_TYPE"))
          .containsExactly("shop|numbers|TABLE", "shop|orders|TABLE");
      assertThat(
              columns(
                  meta.getColumns("shop", null, "orders", "%"),
                  "COLUMN_NAME",
                  "TYPE_NAME",
                  "COLUMN_SIZE",
                  "IS_NULLABLE",
                  "ORDINAL_POSITION"))
          .containsExactly("id|BIGINT|19|NO|1", "amount|DECIMAL|10|YES|2", "note|TEXT|65535|YES|3");
      assertThat(
              columns(
                  meta.getColumns("shop", null, "orders", "amount"), "DATA_TYPE", "DECIMAL_DIGITS"))
          .containsExactly(Types.DECIMAL + "|2");
      assertThat(columns(meta.getColumns("public", null, "every_type", null), "COLUMN_NAME"))
          .isEqualTo(EveryType.names());
      if (informationSchema && driver != MysqlDriver.CONNECTOR_J_8) {
        assertThat(columns(meta.getTablePrivileges("shop", null, "orders"), "PRIVILEGE"))
            .contains("SELECT");
        assertThat(rows(meta.getColumnPrivileges("shop", null, "orders", "%"))).isEmpty();
      }
      assertThat(rows(meta.getTypeInfo())).isNotEmpty();
      assertThat(meta.getSQLKeywords()).contains("RLIKE");

      assertThat(rows(meta.getPrimaryKeys("shop", null, "orders"))).isEmpty();
      assertThat(rows(meta.getImportedKeys("shop", null, "orders"))).isEmpty();
      assertThat(rows(meta.getExportedKeys("shop", null, "orders"))).isEmpty();
      assertThat(rows(meta.getCrossReference("shop", null, "orders", "shop", null, "numbers")))
          .isEmpty();
      assertThat(rows(meta.getIndexInfo("shop", null, "orders", false, true))).isEmpty();
      assertThat(rows(meta.getBestRowIdentifier("shop", null, "orders", 0, true))).isEmpty();
      assertThat(rows(meta.getVersionColumns("shop", null, "orders"))).isEmpty();
      assertThat(rows(meta.getProcedures("shop", null, "%"))).isEmpty();
      assertThat(rows(meta.getProcedureColumns("shop", null, "%", "%"))).isEmpty();
      assertThat(rows(meta.getFunctions("shop", null, "%"))).isEmpty();
      assertThat(rows(meta.getFunctionColumns("shop", null, "%", "%"))).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void readsEveryTypeInTextAndInBinary(MysqlDriver driver) throws Exception {
    for (String protocol : List.of("useServerPrepStmts=false", BINARY)) {
      try (Connection connection = driver.connect(gateway, "public", protocol);
          PreparedStatement select =
              connection.prepareStatement("SELECT * FROM every_type ORDER BY id");
          ResultSet result = select.executeQuery()) {
        EveryType.verify(result, protocol);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void runsAPreparedStatementTenTimes(MysqlDriver driver) throws Exception {
    try (Connection connection = driver.connect(gateway, "shop", BINARY);
        PreparedStatement select =
            connection.prepareStatement(
                "SELECT id, amount, note FROM orders WHERE id > ? ORDER BY id LIMIT ?")) {
      assertThat(select.getMetaData().getScale(2)).isEqualTo(2);
      for (int run = 0; run < 10; run++) {
        select.setLong(1, run % 2 == 0 ? 3 : 99);
        select.setInt(2, 5);
        assertThat(rows(select.executeQuery()))
            .isEqualTo(run % 2 == 0 ? List.of("4|1.00|n4", "5|1.25|n5") : List.of());
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aNullParameterIsNeitherLostNorKept(MysqlDriver driver) throws Exception {
    try (Connection connection = driver.connect(gateway, "", BINARY);
        PreparedStatement select = connection.prepareStatement("SELECT ? IS NULL")) {
      List<String> answers = new ArrayList<>();
      for (Object value : Arrays.asList(7, null, 7, "seven")) {
        select.setObject(1, value);
        answers.addAll(rows(select.executeQuery()));
      }
      assertThat(answers).containsExactly("0", "1", "0", "0");
    }
  }

  @ParameterizedTest
  @EnumSource
  void storesParametersOfEveryType(MysqlDriver driver) throws Exception {
    List<Object> values =
        List.of(
            true,
            Long.MIN_VALUE,
            0.1,
            new BigDecimal("-0.05"),
            "it's \\ 山田 🙂",
            new byte[] {0, -1, '\'', -61},
            LocalDate.of(1969, 12, 31),
            LocalTime.of(23, 59, 59, 1_000),
            LocalDateTime.of(2024, 2, 29, 0, 0, 0, 999_000));
    try (Connection text = driver.connect(gateway, "public", "useServerPrepStmts=false");
        Connection binary = driver.connect(gateway, "public", BINARY)) {
      execute(
          text,
          "CREATE TABLE "
              + driver
              + " (a boolean, b bigint, c double, d decimal(5,2), e text, f blob, g date, h time(6), i datetime(6))");
      for (Connection connection : List.of(text, binary)) {
        try (PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO " + driver + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
          for (int i = 0; i < values.size(); i++) {
            insert.setObject(i + 1, values.get(i));
          }
          assertThat(insert.executeUpdate()).isOne();
        }
      }
      try (Statement statement = text.createStatement();
          ResultSet result = statement.executeQuery("SELECT * FROM " + driver)) {
        for (int row = 0; row < 2; row++) {
          assertThat(result.next()).isTrue();
          for (int i = 0; i < values.size(); i++) {
            assertThat((Object) result.getObject(i + 1, values.get(i).getClass()))
                .isEqualTo(values.get(i));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void fetchesInParts(MysqlDriver driver) throws Exception {
    try (Connection connection = driver.connect(gateway, "shop", BINARY, "useCursorFetch=true");
        PreparedStatement select =
            connection.prepareStatement("SELECT id FROM orders WHERE id > ? ORDER BY id")) {
      select.setFetchSize(2);
      for (int after : new int[] {0, 99, 1}) {
        select.setInt(1, after);
        assertThat(rows(select.executeQuery()))
            .isEqualTo(IntStream.rangeClosed(after + 1, 5).mapToObj(String::valueOf).toList());
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void streamsAndLimitsRows(MysqlDriver driver) throws Exception {
    try (Connection connection = driver.connect(gateway, "shop");
        Statement statement = connection.createStatement()) {
      statement.setFetchSize(driver == MysqlDriver.MARIADB ? 100 : Integer.MIN_VALUE);
      assertThat(rows(statement.executeQuery("SELECT n FROM numbers"))).hasSize(2000);
      statement.setMaxRows(2);
      assertThat(rows(statement.executeQuery("SELECT id FROM orders ORDER BY id DESC")))
          .containsExactly("5", "4");
      assertThat(rows(connection, "SELECT id FROM orders")).hasSize(5);
    }
  }

  @ParameterizedTest
  @EnumSource
  void cancels(MysqlDriver driver) throws Exception {
    ExecutorService thread = Executors.newSingleThreadExecutor();
    try (Connection connection = driver.connect(gateway, "shop");
        Connection watcher = driver.connect(gateway, "");
        Statement statement = connection.createStatement()) {
      Future<SQLException> failure =
          thread.submit(
              () ->
                  catchThrowableOfType(SQLException.class, () -> statement.executeQuery(ENDLESS)));
      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> rows(watcher, "SHOW PROCESSLIST").toString().contains(ENDLESS));

      statement.cancel();

      assertThat(failure.get(60, TimeUnit.SECONDS).getMessage()).containsIgnoringCase("cancel");
      assertThat(rows(connection, "SELECT count(*) FROM orders")).containsExactly("5");
    } finally {
      thread.shutdownNow();
    }
  }

  @ParameterizedTest
  @EnumSource
  void runsSeveralStatementsOnlyIfAsked(MysqlDriver driver) throws Exception {
    try (Connection connection = driver.connect(gateway, "", "allowMultiQueries=true");
        Statement statement = connection.createStatement()) {
      assertThat(statement.execute("SELECT 1; USE shop; SELECT count(*) FROM orders;")).isTrue();
      assertThat(rows(statement.getResultSet())).containsExactly("1");
      assertThat(statement.getMoreResults()).isFalse();
      assertThat(statement.getMoreResults()).isTrue();
      assertThat(rows(statement.getResultSet())).containsExactly("5");
    }
    try (Connection connection = driver.connect(gateway, "")) {
      TestGateway.assertFails(connection, "SELECT 1; SELECT 2", "42000", "more than one statement");
    }
  }
}
