package io.lakegate.wire.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Damaged messages, in fragments, through a whole server: each gets an answer that names a fault.
 */
class RandomInputTest extends ServerFixture {
  private static final int[] TYPES = {
    0, 16, 17, 20, 21, 23, 25, 26, 114, 700, 701, 1082, 1083, 1114, 1184, 1186, 1700, 2950, 3802,
    1000, 1007, 1009, 1016, 1115, 1231, 2951
  };
  private static final int[] EDGES = {
    0, 1, 2, 4, 8, -1, -2, 0x4000, 0xC000, 0x10000, Integer.MAX_VALUE, Integer.MIN_VALUE
  };

  private final Random random = new Random(7);

  @Test
  void aSessionOutlivesDamagedMessages() throws IOException {
    StringBuilder all = new StringBuilder();
    try (RawClient client = logIn()) {
      for (int round = 0; round < 3_000; round++) {
        byte[] value = value();
        short one = 1;
        short format = (short) random.nextInt(2);
        List<byte[]> bodies =
            List.of(
                RawClient.bytes("", "SELECT $1", one, TYPES[random.nextInt(TYPES.length)]),
                RawClient.bytes("", "", one, format, one, value.length, value, (short) 0),
                RawClient.bytes('S', ""),
                RawClient.bytes('S', "s"));
        for (int i = 0; i < bodies.size(); i++) {
          byte[] body = random.nextInt(6) == 0 ? damaged(bodies.get(i)) : bodies.get(i);
          inFragments(client, RawClient.message("PBDC".charAt(i), body));
        }
        String replies = client.sync();
        assertThat(replies).as("round %d", round).endsWith("Z(I)").doesNotContain("XX000", "53200");
        all.append(replies);
      }
      assertThat(client.query("SELECT 1")).contains("D(1)");
    }
    assertThat(all).contains("E(08P01)", "E(22P03)", "E(22021)", "1 2 t(");
  }

  @Test
  void damagedLoginsEndInARefusal() throws IOException {
    byte[] first = RawClient.bytes("n,,n=,r=abc");
    for (int round = 0; round < 200; round++) {
      try (RawClient client = connect()) {
        byte[] startup = RawClient.bytes(3 << 16, "user", "ana", "options", "-c a=b", "");
        byte[] sasl = RawClient.bytes("SCRAM-SHA-256", first.length, first);
        byte[] opening = random.nextBoolean() ? damaged(startup) : startup;
        client.raw(opening.length + 4, opening).send('p', damaged(sasl)).send('p', value());
        assertThat(client.readAll()).as("round %d", round).endsWith("EOF").doesNotContain("XX000");
      }
    }
    assertThat(service.requests).isEmpty();
  }

  /** Words that pass for dimensions, lengths, signs and type numbers, among others. */
  private byte[] value() {
    Object[] words = new Object[random.nextInt(9)];
    for (int i = 0; i < words.length; i++) {
      int[] source = i == 2 ? TYPES : EDGES;
      words[i] = random.nextInt(6) == 0 ? random.nextInt() : source[random.nextInt(source.length)];
    }
    return RawClient.bytes(words);
  }

  private byte[] damaged(byte[] whole) {
    byte[] bytes =
        Arrays.copyOf(whole, random.nextInt(4) == 0 ? random.nextInt(1, 40) : whole.length);
    for (int count = random.nextInt(1, 4); count > 0; count--) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
    }
    return bytes;
  }

  private void inFragments(RawClient client, byte[] message) throws IOException {
    int cut = random.nextInt(message.length);
    client.raw(Arrays.copyOf(message, cut)).flush();
    client.raw(Arrays.copyOfRange(message, cut, message.length));
  }
}
