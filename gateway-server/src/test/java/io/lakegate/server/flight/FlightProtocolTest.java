package io.lakegate.server.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.grpc.ManagedChannel;
import io.grpc.netty.NettyChannelBuilder;
import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import io.lakegate.server.flight.FlightFixture.Client;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.CloseSessionRequest;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.GetSessionOptionsRequest;
import org.apache.arrow.flight.SessionOptionValue;
import org.apache.arrow.flight.SessionOptionValueFactory;
import org.apache.arrow.flight.SetSessionOptionsRequest;
import org.apache.arrow.flight.auth2.BasicAuthCredentialWriter;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.flight.sql.FlightSqlProducer.Schemas;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the JDBC driver does not reach, through Arrow's own client. */
class FlightProtocolTest {
  /** Far more than any buffer holds. */
  private static final String HUGE = "SELECT n AS huge FROM generate_series(1, 100000000000) n";

  @TempDir static Path folder;
  private static TestGateway gateway;
  private static Client ana;

  @BeforeAll
  static void start() throws SQLException {
    gateway = TestGateway.start(folder, "limits: {prepared-statements: 3, message-size: 1 MB}");
    EveryType.create(gateway, "kinds");
    ana = Client.of(gateway, "ana");
  }

  @AfterAll
  static void stop() throws InterruptedException {
    ana.close();
    gateway.close();
  }

  static void assertFails(ThrowingCallable call, FlightStatusCode code, String... words) {
    FlightRuntimeException failure = catchThrowableOfType(FlightRuntimeException.class, call);
    assertThat(failure).hasMessageContainingAll(words);
    assertThat(failure.status().code()).isEqualTo(code);
  }

  @Test
  void transactionsSavepointsAndBatchesAreAtomic() throws Exception {
    FlightSqlClient sql = ana.sql();
    sql.executeUpdate("CREATE TABLE ledger (id int NOT NULL)", ana.options());
    FlightSqlClient.Transaction open = sql.beginTransaction(ana.options());
    sql.executeUpdate("INSERT INTO ledger VALUES (1)", open, ana.options());
    assertFails(
        () -> sql.beginSavepoint(open, "a", ana.options()),
        FlightStatusCode.UNIMPLEMENTED,
        "as statements");
    sql.executeUpdate("SAVEPOINT a", open, ana.options());
    sql.executeUpdate("INSERT INTO ledger VALUES (2)", open, ana.options());
    sql.executeUpdate("ROLLBACK TO a", open, ana.options());
    assertThat(ana.rows(sql.execute("TABLE ledger", open, ana.options()))).containsExactly("1");
    try (Connection other = gateway.connect()) {
      assertThat(TestGateway.rows(other, "TABLE ledger")).isEmpty();
    }
    sql.commit(open, ana.options());

    FlightSqlClient.Transaction failed = sql.beginTransaction(ana.options());
    sql.executeUpdate("DROP TABLE ledger", failed, ana.options());
    assertThatThrownBy(() -> ana.rows("SELECT 1")).hasMessageContaining("names no transaction");
    assertThatThrownBy(() -> sql.commit(failed, ana.options())).hasMessageContaining("rolled back");
    assertThatThrownBy(() -> sql.execute("SELECT 1", open, ana.options()))
        .hasMessageContaining("has ended");

    FlightSqlClient.PreparedStatement insert =
        sql.prepare("INSERT INTO ledger VALUES ($1)", ana.options());
    try (BufferAllocator allocator = new RootAllocator();
        IntVector ids = new IntVector("id", allocator)) {
      ids.setSafe(0, 3);
      ids.setValueCount(2);
      insert.setParameters(VectorSchemaRoot.of(ids));
      assertThatThrownBy(() -> insert.executeUpdate(ana.options()))
          .hasMessageContaining("not-null");
      insert.close(ana.options());
    }
    assertThat(ana.rows("TABLE ledger")).containsExactly("1");
  }

  private static void awaitStatus(String alias, String status) {
    String sql = "SELECT status FROM system.queries WHERE sql LIKE '%% AS %s ' || '%%'";
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(ana.rows(sql.formatted(alias))).contains(status));
  }

  @Test
  void theStreamHasTheAdvertisedSchemaEvenWithNoRows() throws Exception {
    assertThat(ana.rows("SELECT * FROM kinds")).hasSize(3);
    assertThat(ana.rows("SELECT * FROM kinds WHERE id < 0")).isEmpty();
    assertThat(
            ana.rows("SELECT count(*), min(n), sum(i), avg(id), sqrt(4.0) FROM kinds WHERE false"))
        .containsExactly("0|null|null|null|2.0");
    assertThat(ana.rows("SELECT 1, 1, NULL, interval '1 month 2 days', 'a'::char(2), 1::smallint"))
        .containsExactly("1|1|null|P1M2D PT0S|a |1");
  }

  @Test
  void onlyInstantsHaveAZone() throws Exception {
    ana.sql().executeUpdate("SET TIME ZONE 'Asia/Tokyo'", ana.options());
    FlightInfo info =
        ana.sql()
            .execute(
                "SELECT TIMESTAMP '2024-06-01 12:00', TIMESTAMPTZ '1970-01-01 09:00:01'",
                ana.options());

    assertThat(ana.rows(info)).containsExactly("2024-06-01T12:00|1000000");
    assertThat(info.getSchemaOptional().orElseThrow().getFields())
        .map(field -> ((ArrowType.Timestamp) field.getType()).getTimezone())
        .containsExactly(null, "UTC");
  }

  @Test
  void wideRowsAreSplitIntoMessagesThatAnyClientTakes() throws Exception {
    String sql =
        "SELECT g, repeat('x', 3000 + g), list, map, struct FROM kinds, generate_series(1, 600) g ORDER BY g, id";
    FlightInfo info = ana.sql().execute(sql, ana.options());
    try (FlightStream stream = ana.open(info)) {
      while (stream.next()) {
        assertThat(stream.getRoot().getVector(1).getBufferSize()).isLessThan(4 << 20);
      }
    }
    List<String> nested = ana.rows("SELECT list, map, struct FROM kinds ORDER BY id");
    assertThat(ana.rows(sql))
        .isEqualTo(
            IntStream.range(0, 1800)
                .mapToObj(
                    i -> (i / 3 + 1) + "|" + "x".repeat(3001 + i / 3) + "|" + nested.get(i % 3))
                .toList());
  }

  @Test
  void parametersKeepTheClientsTypesAndEachRowIsARun() throws Exception {
    FlightSqlClient.PreparedStatement query =
        ana.sql()
            .prepare(
                "SELECT $1, substr('abc', $1), ARRAY[round(2.345, $1)], $2 * 2", ana.options());
    BigIntVector numbers = new BigIntVector("n", ana.allocator());
    DecimalVector decimals = new DecimalVector("d", ana.allocator(), 10, 3);
    for (int row = 0; row < 2; row++) {
      numbers.setSafe(row, row + 1);
      decimals.setSafe(row, BigDecimal.valueOf(1001 + row, 3));
    }
    numbers.setValueCount(2);
    decimals.setValueCount(2);
    assertFails(
        () -> query.execute(ana.options()), FlightStatusCode.INVALID_ARGUMENT, "none is bound");
    query.setParameters(VectorSchemaRoot.of(numbers, decimals));

    assertThat(ana.rows(query.execute(ana.options())))
        .map(row -> row.replaceAll("0+]", "]"))
        .containsExactly("1|abc|[2.3]|2.002", "2|bc|[2.35]|2.004");
    query.close(ana.options());
  }

  @Test
  void aFailedBatchNamesItsRowAndStoresNone() throws Exception {
    ana.sql().executeUpdate("CREATE TABLE batch (n integer NOT NULL)", ana.options());
    FlightSqlClient.PreparedStatement insert =
        ana.sql().prepare("INSERT INTO batch VALUES (?)", ana.options());
    IntVector numbers = new IntVector("n", ana.allocator());
    numbers.setSafe(0, 1);
    numbers.setSafe(2, 3);
    numbers.setValueCount(3);
    insert.setParameters(VectorSchemaRoot.of(numbers));

    assertFails(
        () -> insert.executeUpdate(ana.options()),
        FlightStatusCode.INVALID_ARGUMENT,
        "23502",
        "row 2");
    insert.close(ana.options());
    assertThat(ana.rows("SELECT n FROM batch")).isEmpty();
  }

  @Test
  void aWriteSentAsAQueryRunsOnceWhetherOrNotItIsFetched() throws Exception {
    ana.sql().execute("CREATE TABLE asked (n integer)", ana.options());
    ana.sql().getExecuteSchema("INSERT INTO asked VALUES (0)", ana.options());
    FlightInfo info = ana.sql().execute("INSERT INTO asked VALUES (1), (2)", ana.options());

    assertThat(info.getRecords()).isEqualTo(2);
    assertThat(ana.rows(info)).isEmpty();
    assertThat(ana.rows("SELECT n FROM asked ORDER BY n")).containsExactly("1", "2");
  }

  @Test
  void aTicketServesItsOwnSessionOnce() throws Exception {
    FlightInfo info = ana.sql().execute("SELECT 1", ana.options());

    assertFails(() -> ana.as("bob").rows(info), FlightStatusCode.NOT_FOUND, "another session");
    assertThat(ana.rows(info)).containsExactly("1");
    assertFails(() -> ana.rows(info), FlightStatusCode.NOT_FOUND, "has been used");
  }

  @Test
  void aTicketGetsTheGuardsOfWhenItIsUsed(@TempDir Path own) throws Exception {
    try (TestGateway reloading = TestGateway.following(own, "");
        FlightFixture.Client client = FlightFixture.Client.of(reloading, "ana")) {
      client.rows("CREATE TABLE people AS SELECT 'ada@example.com' AS email");
      FlightInfo info = client.sql().execute("SELECT email FROM people", client.options());

      reloading.rewrite(
          "endpoints: {lakegate: {guards: {masks: [{column: email, with: redact}]}}}");
      TestApi.as("ana", reloading).post("/api/v1/reload", "");

      assertThat(client.rows(info)).containsExactly("***");
    }
  }

  @Test
  void tablesComeWithASchemaOnlyIfAsked() throws Exception {
    FlightInfo without = ana.sql().getTables(null, null, "kinds", null, false, ana.options());
    FlightInfo with = ana.sql().getTables(null, null, "kinds", null, true, ana.options());

    assertThat(without.getSchemaOptional()).contains(Schemas.GET_TABLES_SCHEMA_NO_SCHEMA);
    assertThat(ana.rows(without)).containsExactly("lakegate|public|kinds|TABLE");
    assertThat(with.getSchemaOptional()).contains(Schemas.GET_TABLES_SCHEMA);
    byte[] message = HexFormat.of().parseHex(ana.rows(with).get(0).split("\\|")[4]);
    Schema table = Schema.deserializeMessage(ByteBuffer.wrap(message));
    Schema result = ana.sql().getExecuteSchema("SELECT * FROM kinds", ana.options()).getSchema();
    assertThat(table.getFields())
        .map(Field::getType)
        .isEqualTo(result.getFields().stream().map(Field::getType).toList());
    assertThat(table.findField("id").isNullable()).isFalse();
    assertThat(table.findField("struct").getMetadata()).containsValue("a comment");
  }

  @Test
  void typesAndFactsCanBeAskedForByCode() throws Exception {
    assertThat(ana.rows(ana.sql().getXdbcTypeInfo(ana.options()))).hasSize(13);
    assertThat(ana.rows(ana.sql().getXdbcTypeInfo(java.sql.Types.DECIMAL, ana.options())))
        .singleElement()
        .asString()
        .startsWith("numeric|3|38|null|null|[\"precision\",\"scale\"]");
    assertThat(ana.rows(ana.sql().getSqlInfo(new int[] {0, 9, 99_999}, ana.options())))
        .containsExactly("0|Lakegate", "9|true");
  }

  @Test
  void sessionOptionsAreSettings() throws Exception {
    Client bob = ana.as("bob");
    Map<String, SessionOptionValue> options =
        Map.of(
            "extra_float_digits", SessionOptionValueFactory.makeSessionOptionValue(3L),
            "nope", SessionOptionValueFactory.makeSessionOptionValue("x"),
            "catalog", SessionOptionValueFactory.makeSessionOptionValue("other"));

    assertThat(
            bob.sql()
                .getSessionOptions(new GetSessionOptionsRequest(), bob.options())
                .getSessionOptions())
        .containsEntry("schema", SessionOptionValueFactory.makeSessionOptionValue("public"));
    assertThat(
            bob.sql()
                .setSessionOptions(new SetSessionOptionsRequest(options), bob.options())
                .getErrors())
        .containsOnlyKeys("nope", "catalog");
    assertThat(bob.rows("SHOW extra_float_digits")).containsExactly("3");
    bob.sql().executeUpdate("SET statement_timeout = 50", bob.options());
    assertFails(() -> bob.rows(FlightFixture.ENDLESS), FlightStatusCode.CANCELLED, "timeout");

    bob.sql().closeSession(new CloseSessionRequest(), bob.options());
    assertFails(() -> bob.rows("SELECT 1"), FlightStatusCode.UNAUTHENTICATED, "closed");
  }

  @Test
  void anUnreadResultWaitsAndCanBeCancelledBesideAnother() throws Exception {
    FlightInfo info = ana.sql().execute(HUGE, ana.options());
    try (FlightStream cancelled = ana.open(info);
        FlightStream other = ana.open(ana.sql().execute(HUGE + " WHERE true", ana.options()))) {
      assertThat(cancelled.next()).isTrue();
      assertThat(other.next()).isTrue();

      assertThat(
              ana.sql()
                  .cancelFlightInfo(new CancelFlightInfoRequest(info), ana.options())
                  .getStatus())
          .isEqualTo(CancelStatus.CANCELLING);
      assertFails(() -> drain(cancelled, Long.MAX_VALUE), FlightStatusCode.CANCELLED, "57014");
      assertThat(drain(other, 2_000_000)).isGreaterThanOrEqualTo(2_000_000);
    }
    // Had nothing held the engine back, it would have been gigabytes ahead.
    assertThat(
            ana.rows("SELECT row_count < 20000000 FROM system.queries WHERE sql = '" + HUGE + "'"))
        .containsExactly("true");
  }

  private static long drain(FlightStream stream, long limit) {
    long rows = 0;
    while (rows < limit && stream.next()) {
      rows += stream.getRoot().getRowCount();
    }
    return rows;
  }

  @Test
  void aClientThatGoesAwayStopsItsQuery() throws Exception {
    ManagedChannel channel =
        NettyChannelBuilder.forAddress("127.0.0.1", gateway.gateway().flightPort())
            .usePlaintext()
            .build();
    try (BufferAllocator allocator = new RootAllocator();
        FlightClient client = FlightGrpcUtils.createFlightClient(allocator, channel)) {
      CallOption basic =
          new CredentialCallOption(new BasicAuthCredentialWriter("bob", TestGateway.PASSWORD));
      byte[] sql =
          FlightFixture.ENDLESS.replace("(*)", "(*) AS gone").getBytes(StandardCharsets.UTF_8);
      FlightInfo info = client.getInfo(FlightDescriptor.command(sql), basic, ana.options()[1]);
      client.getStream(info.getEndpoints().get(0).getTicket(), basic);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> ana.rows("SELECT running FROM system.engines").equals(List.of("1")));

      channel.shutdownNow();
      awaitStatus("gone", "cancelled");
    }
  }

  @Test
  void badCallsGetClearRefusals() throws Exception {
    assertFails(
        () -> ana.rows("SELECT nope FROM kinds"),
        FlightStatusCode.INVALID_ARGUMENT,
        "\"nope\" does not exist (SQLSTATE 42703, at character 8)");
    assertFails(() -> ana.rows("SELECT ?, $1"), FlightStatusCode.INVALID_ARGUMENT, "must all be");
    assertFails(
        () -> ana.rows("SELECT '" + "山".repeat(20_000) + "'::int"),
        FlightStatusCode.INVALID_ARGUMENT,
        "22P02");
    assertFails(
        () -> ana.rows("SELECT 1" + " ".repeat(2 << 20)),
        FlightStatusCode.RESOURCE_EXHAUSTED,
        "exceeds maximum size");
    assertFails(
        () -> ana.flight().getInfo(FlightDescriptor.command(new byte[] {-1}), ana.options()),
        FlightStatusCode.INVALID_ARGUMENT,
        "neither");
    assertFails(
        () -> ana.sql().execute("SELECT 1"), FlightStatusCode.UNAUTHENTICATED, "no credentials");
    Client bob = ana.as("bob");
    assertFails(
        () -> IntStream.range(0, 4).forEach(i -> bob.sql().prepare("SELECT 1", bob.options())),
        FlightStatusCode.RESOURCE_EXHAUSTED,
        "at most 3 prepared");
    assertThat(bob.rows("SELECT 1")).containsExactly("1");
  }
}
