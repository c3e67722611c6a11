package io.lakegate.server.mysql;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static io.lakegate.server.mysql.RawMysqlClient.DEPRECATE_EOF;
import static io.lakegate.server.mysql.RawMysqlClient.command;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakegate.server.TestGateway;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Framing, limits and bad input, byte by byte. */
class MysqlProtocolTest {
  private static final int QUERY = 0x03;
  private static final int PING = 0x0E;
  private static final int PREPARE = 0x16;
  private static final int EXECUTE = 0x17;
  private static final int LONG_DATA = 0x18;
  private static final int CLOSE = 0x19;
  private static final int FETCH = 0x1C;
  private static final int CONNECTIONS = 3;
  private static final int MESSAGE_BYTES = 18 << 20;

  @TempDir static Path folder;
  private static TestGateway gateway;
  private static Connection admin;

  @BeforeAll
  static void start() throws Exception {
    gateway =
        TestGateway.start(
            folder,
            "limits: {connections: 3, message-size: 18 MiB, prepared-statements: 2, cursors: 1, failed-logins: 1000}");
    try (Connection postgres = gateway.connect()) {
      execute(
          postgres,
          "CREATE TABLE t AS SELECT n, 'r' || n AS label FROM generate_series(1, 2000) n");
    }
    admin = MysqlDriver.MARIADB.connect(gateway, "public");
  }

  @AfterAll
  static void stop() throws SQLException {
    admin.close();
    gateway.close();
  }

  @AfterEach
  void everySessionEnds() {
    await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofSeconds(60))
        .until(() -> rows(admin, "SHOW PROCESSLIST").size() == 1);
  }

  private static RawMysqlClient connect() throws IOException {
    return new RawMysqlClient(gateway.gateway().mysqlPort());
  }

  private static RawMysqlClient logIn(int flags) throws Exception {
    RawMysqlClient client = connect();
    assertThat(client.logIn("ana", flags)).isEqualTo("OK(2)");
    assertThat(client.send(command(0x02, "public")).reply()).isEqualTo("OK(2)");
    return client;
  }

  private static ByteBuf run(int statement, boolean cursor) {
    return command(EXECUTE).writeIntLE(statement).writeBoolean(cursor).writeIntLE(1);
  }

  private static ByteBuf fetch(int statement, int rows) {
    return command(FETCH).writeIntLE(statement).writeIntLE(rows);
  }

  @ParameterizedTest
  @CsvSource({
    "0, count column EOF(a) r1 EOF(a) OK(8) ERR1054, count column EOF(42) r1 r2 EOF(42) r3 EOF(82)",
    "16777216, count column r1 END(a) OK(8) ERR1054, count column END(42) r1 r2 END(42) r3 END(82)"
  })
  void framesResultsInBothStyles(int flags, String script, String cursor) throws Exception {
    try (RawMysqlClient client = logIn(flags)) {
      client
          .send(command(PREPARE, "SELECT label FROM t WHERE n < 4 ORDER BY n"))
          .replies(flags == 0 ? 3 : 2);
      assertThat(
              String.join(
                  " ",
                  client.send(run(1, true)).replies(3),
                  client.send(fetch(1, 2)).replies(3),
                  client.send(fetch(1, 2)).replies(2)))
          .isEqualTo(cursor);
      assertThat(client.send(fetch(1, 2)).reply()).isEqualTo("ERR1421");

      client.send(
          command(
              QUERY,
              "SELECT label FROM t WHERE n = 1; SET autocommit = 0; SELECT nope; SET autocommit = 1"));
      assertThat(client.replies(script.split(" ").length)).isEqualTo(script);
      assertThat(client.send(command(PING)).reply()).isEqualTo("OK(0)");
    }
  }

  @Test
  void answersTheSmallCommands() throws Exception {
    try (RawMysqlClient client = logIn(0)) {
      assertThat(client.send(command(QUERY, "")).reply()).isEqualTo("ERR1065");
      assertThat(client.send(command(QUERY, "/* ping */")).reply()).isEqualTo("OK(2)");
      assertThat(client.send(command(0x02, "nope")).reply()).isEqualTo("ERR1049");
      assertThat(client.send(command(0x04, "t\0")).replies(3)).isEqualTo("column column EOF(2)");
      assertThat(client.send(command(0x09)).reply()).startsWith("Uptime: ");
      assertThat(client.send(command(0x12)).reply()).isEqualTo("ERR1047");
      assertThat(client.send(command(0x1B).writeShortLE(1)).reply()).isEqualTo("EOF(2)");
      assertThat(client.send(command(QUERY, "SELECT 1; SELECT 2")).reply()).isEqualTo("ERR1064");
      assertThat(client.send(command(0x01)).isClosedByServer()).isTrue();
    }
  }

  @Test
  void resetAndChangeOfUserLeaveNothingBehind() throws Exception {
    try (RawMysqlClient client = logIn(DEPRECATE_EOF)) {
      ByteBuf state = command(QUERY, "SELECT concat_ws(',', current_user(), database(), @a)");
      String change = "SET @a = 1, autocommit = 0, sql_mode = 'NO_BACKSLASH_ESCAPES'";
      client.send(command(PREPARE, "SELECT 1")).replies(2);
      assertThat(client.send(command(QUERY, change)).reply()).isEqualTo("OK(200)");

      assertThat(client.send(command(0x1F)).reply()).isEqualTo("OK(2)");
      assertThat(client.send(run(1, false)).reply()).isEqualTo("ERR1243");
      assertThat(client.send(state.copy()).replies(4)).contains(" ana@%,public END");

      client.send(command(QUERY, change)).reply();
      assertThat(client.changeUser("bob", "")).isEqualTo("OK(2)");
      assertThat(client.send(state).replies(4)).contains(" bob@% END");

      assertThat(client.changeUser("nobody", "")).isEqualTo("ERR1045");
      assertThat(client.isClosedByServer()).isTrue();
    }
  }

  /** With 0xFFFFFF - 6 the row is exactly one full packet, and with - 18 the request is. */
  @ParameterizedTest
  @ValueSource(ints = {9 << 20, 0xFF_FFFF - 6, 0xFF_FFFF - 18, 17 << 20})
  void longValuesTravelBothWays(int size) throws Exception {
    byte[] value = new byte[size];
    Arrays.fill(value, (byte) 'x');
    new Random(size).ints(1_000, 0, size).forEach(at -> value[at] = (byte) ('a' + at % 20));
    try (RawMysqlClient client = logIn(DEPRECATE_EOF)) {
      client.send(command(PREPARE, "SELECT concat(?, '')")).replies(3);
      ByteBuf request = run(1, false).writeByte(0).writeByte(1).writeShortLE(0xFD);
      (size < 1 << 24
              ? request.writeByte(0xFD).writeMediumLE(size)
              : request.writeByte(0xFE).writeLongLE(size))
          .writeBytes(value);

      assertThat(client.send(request).replies(2)).isEqualTo("count column");
      byte[] row = client.read();
      assertThat(Arrays.mismatch(row, size < 1 << 24 ? 6 : 11, row.length, value, 0, size))
          .isEqualTo(-1);
      assertThat(client.reply()).isEqualTo("END(2)");
    }
  }

  @Test
  void aValueCanComeInPieces() throws Exception {
    try (RawMysqlClient client = logIn(DEPRECATE_EOF)) {
      client.send(command(PREPARE, "SELECT upper(?)")).replies(3);
      ByteBuf request = run(1, false).writeByte(0).writeByte(1).writeShortLE(0xFC);
      for (int i = 0; i < 2; i++) {
        client.send(
            command(LONG_DATA).writeIntLE(1).writeShortLE(0).writeZero(MESSAGE_BYTES / 2 + 1));
      }
      assertThat(client.send(request.copy()).reply()).isEqualTo("ERR1226");

      for (String piece : List.of("ab", "cde")) {
        client.send(
            command(LONG_DATA).writeIntLE(1).writeShortLE(0).writeBytes(piece.getBytes(UTF_8)));
      }
      assertThat(client.send(request).replies(4)).isEqualTo("count column ABCDE END(2)");
    }
  }

  @Test
  void refusesWhatIsOverALimit() throws Exception {
    try (RawMysqlClient client = logIn(DEPRECATE_EOF);
        RawMysqlClient other = logIn(0);
        RawMysqlClient extra = connect()) {
      assertThat(rows(admin, "SHOW PROCESSLIST")).hasSize(CONNECTIONS);
      assertThat(extra.logIn("ana", 0)).isEqualTo("ERR1040");

      client.send(command(PREPARE, "SELECT n FROM t")).replies(2);
      client.send(command(PREPARE, "SELECT n FROM t")).replies(2);
      assertThat(client.send(command(PREPARE, "SELECT 1")).reply()).isEqualTo("ERR1226");
      client.send(run(1, true)).replies(3);
      assertThat(client.send(run(2, true)).reply()).isEqualTo("ERR1226");
      client.send(command(CLOSE).writeIntLE(1));
      assertThat(client.send(run(2, true)).replies(3)).isEqualTo("count column END(42)");

      assertThat(other.send(command(QUERY).writeZero(MESSAGE_BYTES)).reply()).isEqualTo("ERR1153");
      assertThat(other.isClosedByServer()).isTrue();
    }
  }

  @Test
  void aClientThatLeavesStopsItsQuery() throws Exception {
    String unread = "SELECT a.n, b.label FROM t a, t b, t c";
    String endless = "SELECT sum(a.n * b.n % (c.n + d.n)) FROM t a, t b, t c, t d";
    try (RawMysqlClient slow = logIn(0);
        RawMysqlClient waiting = logIn(0)) {
      // Eight billion rows fit no memory, so the first can only come if they stream.
      assertThat(slow.send(command(QUERY, unread)).replies(5))
          .startsWith("count column column EOF(2)");
      waiting.send(command(QUERY, endless));
      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> rows(admin, "SHOW PROCESSLIST").toString().contains(endless));
    }

    await()
        .atMost(Duration.ofSeconds(60))
        .until(
            () ->
                rows(admin, "SELECT `sql` FROM `system`.queries WHERE status <> 'succeeded'")
                    .contains(endless));
  }

  @Test
  void survivesRandomCommands() throws Exception {
    Random random = new Random(5);
    int[] commands = {
      0x02, QUERY, 0x04, 0x0C, PREPARE, EXECUTE, EXECUTE, EXECUTE, 0x1A, 0x1B, FETCH, 0x7F
    };
    try (RawMysqlClient client = logIn(DEPRECATE_EOF)) {
      client.send(command(PREPARE, "SET @a = ?")).replies(2);
      for (int round = 0; round < 1_000; round++) {
        int code = commands[random.nextInt(commands.length)];
        byte[] noise = new byte[2 + random.nextInt(14)];
        random.nextBytes(noise);
        noise[0] &= 0x0F;
        ByteBuf start =
            code == EXECUTE
                ? run(1, false).writeByte(0).writeByte(1).writeShortLE(random.nextInt(17))
                : command(code);

        assertThat(client.send(start.writeBytes(noise)).reply())
            .as("round %d", round)
            .matches("OK.*|END.*|ERR(?!1105).*");
      }
      assertThat(client.send(command(PING)).reply()).isEqualTo("OK(2)");
    }
  }

  @Test
  void survivesRandomBytes() throws Exception {
    Random random = new Random(6);
    for (int round = 0; round < 60; round++) {
      try (RawMysqlClient client = connect()) {
        if (round % 30 == 0) {
          client.logIn("bob", 0);
        }
        byte[] noise = new byte[4 + random.nextInt(200)];
        random.nextBytes(noise);
        if (random.nextBoolean()) {
          Unpooled.wrappedBuffer(noise).setMediumLE(0, noise.length - 4);
        }
        client.sendBytes(noise);
        client.finish();
      }
    }
    assertThat(rows(admin, "SELECT count(*) FROM t")).containsExactly("2000");
  }
}
