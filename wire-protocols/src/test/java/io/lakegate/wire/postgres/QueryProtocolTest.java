package io.lakegate.wire.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueryProtocolTest extends ServerFixture {
  private static final short NONE = 0;
  private static final short ONE = 1;

  private RawClient client;

  @BeforeEach
  void open() throws IOException {
    client = logIn();
  }

  @AfterEach
  void staysInStep() throws IOException {
    try (RawClient used = client) {
      assertThat(used.query("ROLLBACK; SELECT 1")).isEqualTo("C(ROLLBACK) T D(1) C(SELECT 1) Z(I)");
    }
  }

  @Test
  void aScriptStopsAtItsFirstError() throws IOException {
    assertThat(client.query("INSERT; SELECT nope; SELECT 3"))
        .isEqualTo("N(NOTICE 00000) C(INSERT 0 3) E(42703) Z(I)");
    assertThat(service.executed).containsExactly("INSERT");
  }

  @Test
  void aPipelineIsSkippedUpToSync() throws IOException {
    client
        .run("SELECT 1")
        .run("SELECT nope")
        .run("SELECT 3")
        .send('Q', "SELECT 4")
        .send('S')
        .run("SELECT 0");
    assertThat(client.sync()).isEqualTo("1 2 D(1) C(SELECT 1) E(42703) Z(I)");
    assertThat(client.readAll()).isEqualTo("1 2 C(SELECT 0) Z(I)");
    assertThat(service.executed).containsExactly("SELECT 1", "SELECT 0");
  }

  @Test
  void emptyQueries() throws IOException {
    assertThat(client.query("-- hello")).isEqualTo("I Z(I)");
    assertThat(client.parse("", ";").bind("", "").send('D', 'P', "").execute("", 0).sync())
        .isEqualTo("1 2 n I Z(I)");
  }

  @Test
  void describeRunsNothingAndEchoesDeclaredTypes() throws IOException {
    client.parse("a", "SELECT $1").send('D', 'S', "a");
    client.send('P', "b", "SELECT $1", ONE, 26).send('D', 'S', "b");
    client.send('P', "c", "INSERT $1", ONE, 705).send('D', 'S', "c");
    assertThat(client.sync()).isEqualTo("1 t(20) T 1 t(26) T 1 t(20) n Z(I)");
    assertThat(service.executed).isEmpty();
  }

  @Test
  void flushDeliversWithoutEndingThePortal() throws IOException {
    client.parse("", "SELECT 2").bind("", "").execute("", 1).send('H');
    assertThat(List.of(client.read(), client.read(), client.read(), client.read()))
        .containsExactly("1", "2", "D(1)", "s");
    assertThat(client.execute("", 1).execute("", 1).execute("", 1).sync())
        .isEqualTo("D(2) s C(SELECT 0) C(SELECT 0) Z(I)");
    assertThat(service.executed).containsExactly("SELECT 2");
  }

  @Test
  void portalsEndWithTheirTransaction() throws IOException {
    assertThat(client.parse("s", "SELECT 3").bind("a", "s").execute("a", 1).sync())
        .isEqualTo("1 2 D(1) s Z(I)");
    assertThat(service.openStreams).hasValue(0);
    assertThat(client.execute("a", 1).sync()).isEqualTo("E(34000) Z(I)");

    client.query("BEGIN");
    assertThat(client.bind("a", "s").bind("b", "s").execute("a", 2).execute("b", 1).sync())
        .isEqualTo("2 2 D(1) D(2) s D(1) s Z(T)");
    assertThat(client.send('C', 'S', "s").execute("b", 1).execute("a", 5).sync())
        .isEqualTo("3 D(2) s D(3) C(SELECT 1) Z(T)");
    assertThat(client.run("COMMIT").run("BEGIN").execute("b", 1).sync())
        .isEqualTo("1 2 C(COMMIT) 1 2 C(BEGIN) E(34000) Z(E)");
  }

  @Test
  void aFailedTransactionGivesNoMoreRows() throws IOException {
    client.run("BEGIN").parse("s", "SELECT 3").bind("a", "s").execute("a", 1).sync();
    assertThat(client.bind("a", "s").sync()).isEqualTo("E(42P03) Z(E)");
    assertThat(client.execute("a", 1).sync()).isEqualTo("E(25P02) Z(E)");
  }

  @Test
  void aWriteRunsOncePerPortal() throws IOException {
    assertThat(client.run("INSERT").execute("", 0).sync()).endsWith("C(INSERT 0 3) E(55000) Z(I)");
    assertThat(service.executed).containsExactly("INSERT");
  }

  @Test
  void statementLifetimes() throws IOException {
    assertThat(client.parse("s", "SELECT 1").parse("s", "SELECT 2").sync())
        .isEqualTo("1 E(42P05) Z(I)");
    assertThat(client.parse("", "SELECT 1").parse("", "SELECT nope").sync())
        .isEqualTo("1 E(42703) Z(I)");
    assertThat(client.bind("", "").sync()).isEqualTo("E(26000) Z(I)");
    assertThat(client.query("DEALLOCATE s; DEALLOCATE s")).isEqualTo("C(DEALLOCATE) E(26000) Z(I)");
    assertThat(client.parse("s", "SELECT 1").run("DEALLOCATE ALL").bind("", "s").sync())
        .endsWith("E(26000) Z(I)");
    assertThat(client.send('C', 'S', "none").send('C', 'P', "none").sync()).isEqualTo("3 3 Z(I)");
    assertThat(client.parse("", "SELECT 1; SELECT 2").sync()).isEqualTo("E(42601) Z(I)");
  }

  @Test
  void badBinds() throws IOException {
    client.parse("s", "SELECT $1").sync();
    assertThat(client.bind("", "s").sync()).isEqualTo("E(08P01) Z(I)");
    assertThat(client.send('B', "", "s", ONE, ONE, ONE, 1, 'x', NONE).sync())
        .isEqualTo("E(22P03) Z(I)");
    assertThat(client.send('B', "", "s", NONE, ONE, 1, '\u00ff', NONE).sync())
        .isEqualTo("E(22021) Z(I)");
    assertThat(client.send('B', "", "s", NONE, ONE, 99, NONE).sync()).isEqualTo("E(08P01) Z(I)");
    assertThat(client.send('B', "", "s", NONE, ONE, -1, (short) 2, ONE, ONE).sync())
        .isEqualTo("E(08P01) Z(I)");
    assertThat(client.send('B', "", "s", NONE, ONE, -1, ONE, (short) 2).sync())
        .isEqualTo("E(22023) Z(I)");
  }

  @Test
  void anErrorAmongRowsLeavesWholeMessages() throws IOException {
    assertThat(client.query("SELECT ragged")).isEqualTo("T D({{1}}) E(0A000) Z(I)");
    assertThat(client.run("SELECT broken").sync()).endsWith("D(1000) E(22012) Z(I)");
    assertThat(service.openStreams).hasValue(0);
  }

  @Test
  void unplannedFailuresKeepTheConnection() throws IOException {
    assertThat(client.query("SELECT deep")).contains("D(50000)");
    assertThat(client.query("SELECT bottomless")).isEqualTo("E(54001) Z(I)");
    assertThat(client.query("SELECT bug")).isEqualTo("E(XX000) Z(I)");
    assertThat(client.send('F', 1).readAll()).isEqualTo("E(0A000) Z(I)");
  }

  @Test
  void onlyChangedSettingsAreReported() throws IOException {
    assertThat(client.query("SET TimeZone = 'Asia/Tokyo'"))
        .isEqualTo("C(SET) S(TimeZone Asia/Tokyo) Z(I)");
    assertThat(client.query("SET TimeZone = 'Asia/Tokyo'")).isEqualTo("C(SET) Z(I)");
  }

  @Test
  void damagedMessagesNeverPutTheServerOutOfStep() throws IOException {
    Random random = new Random(11);
    String types = "PBDEC";
    List<byte[]> bodies =
        List.of(
            RawClient.bytes("", "INSERT $1", ONE, 23),
            RawClient.bytes("p", "", ONE, ONE, ONE, 4, 7, ONE, ONE),
            RawClient.bytes('P', "p"),
            RawClient.bytes("p", 1),
            RawClient.bytes('S', ""));
    for (int round = 0; round < 500; round++) {
      int damaged = random.nextInt(bodies.size());
      for (int i = 0; i < bodies.size(); i++) {
        byte[] body = bodies.get(i);
        if (i == damaged) {
          body = Arrays.copyOf(body, body.length + random.nextInt(3) - 1);
          body[random.nextInt(body.length)] = (byte) random.nextInt();
        }
        client.send(types.charAt(i), body);
      }
      assertThat(client.sync())
          .matches("([^E](\\([^)]*\\))? )*(E\\(\\w+\\) )?Z\\(I\\)")
          .doesNotContain("XX000");
    }
  }
}
