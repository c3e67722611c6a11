package io.lakegate.wire.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.postgresql.util.PSQLException;

class PgJdbcTest extends ServerFixture {
  private Connection open(String password) throws SQLException {
    String url = "jdbc:postgresql://localhost:" + server.port() + "/lake";
    return DriverManager.getConnection(url, FakeService.USER, password);
  }

  @Test
  void aWrongPasswordIsNamed() {
    assertThatThrownBy(() -> open("wrong"))
        .hasMessageContaining("password authentication failed for user \"ana\"");
  }

  @Test
  void aFetchSizeReadsEveryRowOfOneRun() throws SQLException {
    try (Connection connection = open(FakeService.PASSWORD);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.setFetchSize(300);
      ResultSet rows = statement.executeQuery("SELECT 2500");
      assertThat(service.batchesPulled).hasValue(2);
      long count = 0;
      while (rows.next()) {
        assertThat(rows.getLong("id")).isEqualTo(++count);
      }
      assertThat(count).isEqualTo(2_500);
      assertThat(service.executed).containsOnlyOnce("SELECT 2500");
    }
  }

  /** The driver asks for binary results from the sixth run on. */
  @Test
  void textAndBinaryResultsAgree() throws SQLException {
    List<Object> expected = new ArrayList<>();
    BiConsumer<DataType, Object> add =
        (type, value) -> {
          service.sample.put(
              new Column("c" + expected.size(), type),
              value instanceof OffsetDateTime at ? at.toInstant() : value);
          expected.add(value);
        };
    add.accept(DataType.BOOLEAN, true);
    add.accept(DataType.SMALLINT, (short) -7);
    add.accept(DataType.INTEGER, 7);
    add.accept(DataType.BIGINT, Long.MIN_VALUE);
    add.accept(DataType.numeric(10, 2), new BigDecimal("-0.05"));
    add.accept(DataType.NUMERIC, new BigDecimal("1200"));
    add.accept(DataType.REAL, 0.1f);
    add.accept(DataType.DOUBLE, 2e23);
    add.accept(DataType.TEXT, "é😀");
    add.accept(DataType.DATE, LocalDate.of(-43, 3, 15));
    add.accept(DataType.TIME, LocalTime.parse("01:02:03.000004"));
    add.accept(DataType.TIMESTAMP, LocalDateTime.parse("1969-12-31T23:59:59.5"));
    add.accept(DataType.TIMESTAMPTZ, OffsetDateTime.parse("2024-03-10T07:00Z"));
    add.accept(DataType.UUID, new UUID(-1, 2));
    add.accept(DataType.array(DataType.TEXT), Arrays.asList("a,b", null, "NULL"));
    add.accept(DataType.TEXT, null);
    try (Connection connection = open(FakeService.PASSWORD);
        PreparedStatement statement = connection.prepareStatement("SELECT sample")) {
      connection.createStatement().execute("SET TimeZone = 'Asia/Kolkata'");
      for (int run = 0; run < 10; run++) {
        ResultSet row = statement.executeQuery();
        assertThat(row.next()).isTrue();
        for (int i = 0; i < expected.size(); i++) {
          assertThat(read(row, i + 1, expected.get(i))).isEqualTo(expected.get(i));
        }
      }
    }
  }

  private static Object read(ResultSet row, int column, Object like) throws SQLException {
    if (like instanceof List) {
      return Arrays.asList((Object[]) row.getArray(column).getArray());
    }
    return like == null ? row.getObject(column) : row.getObject(column, like.getClass());
  }

  @Test
  void parametersArriveAsJavaValuesOrText() throws SQLException {
    Map<Object, Object> arrivals = new LinkedHashMap<>();
    arrivals.put(7, 7L);
    arrivals.put(1.5f, 1.5f);
    arrivals.put(new BigDecimal("-12345.000010"), new BigDecimal("-12345.000010"));
    arrivals.put(new byte[] {0, -1}, ByteBuffer.wrap(new byte[] {0, -1}));
    arrivals.put(new UUID(1, -2), new UUID(1, -2));
    arrivals.put(new long[] {1, 2}, List.of(1L, 2L));
    arrivals.put("it's", "it's");
    arrivals.put(LocalDate.of(2020, 1, 2), "2020-01-02");
    try (Connection connection = open(FakeService.PASSWORD);
        PreparedStatement statement = connection.prepareStatement("INSERT ?")) {
      for (Map.Entry<Object, Object> arrival : arrivals.entrySet()) {
        statement.setObject(1, arrival.getKey());
        assertThat(statement.executeUpdate()).isEqualTo(3);
        assertThat(service.lastParameters).containsExactly(arrival.getValue());
      }
      assertThat(statement.getWarnings().getMessage()).isEqualTo("three rows");
    }
  }

  @Test
  void aLargeBatchRunsInFull() throws SQLException {
    try (Connection connection = open(FakeService.PASSWORD);
        PreparedStatement statement = connection.prepareStatement("INSERT ?")) {
      for (int i = 0; i < 2_000; i++) {
        statement.setString(1, "x".repeat(i));
        statement.addBatch();
      }
      assertThat(statement.executeBatch()).hasSize(2_000).containsOnly(3);
    }
  }

  @Test
  void errorsCarryTheirFields() throws SQLException {
    try (Connection connection = open(FakeService.PASSWORD);
        Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> statement.execute("SELECT nope"))
          .isInstanceOfSatisfying(
              PSQLException.class,
              e -> {
                assertThat(e.getSQLState()).isEqualTo("42703");
                assertThat(e.getServerErrorMessage().getHint()).isEqualTo("Try id.");
                assertThat(e.getServerErrorMessage().getPosition()).isEqualTo(8);
              });
      assertThatThrownBy(() -> statement.execute("SELECT bug")).hasMessageNotContaining("private");
      assertThat(connection.isValid(30)).isTrue();
    }
  }

  @Test
  void cancelStopsTheStatementAndKeepsTheSession() throws Exception {
    try (Connection connection = open(FakeService.PASSWORD);
        Statement statement = connection.createStatement()) {
      ExecutorService runner = Executors.newSingleThreadExecutor();
      Future<Boolean> running = runner.submit(() -> statement.execute("SELECT wait"));
      runner.shutdown();
      await().until(() -> service.waiting.get() == 1);
      statement.cancel();
      assertThatThrownBy(running::get).cause().hasFieldOrPropertyWithValue("SQLState", "57014");
      assertThat(statement.executeQuery("SELECT 1").next()).isTrue();
    }
  }
}
