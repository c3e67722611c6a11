package io.lakegate.wire.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.access.Limits;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.wire.transport.Backlog;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacketDecoderTest {
  private static final int LIMIT = 18 << 20;
  private static final Limits LIMITS =
      new Limits(1, LIMIT, 1_000, Duration.ofSeconds(1), Duration.ofSeconds(1), 1, 1);

  private static EmbeddedChannel channel(boolean loggedIn) {
    return new EmbeddedChannel(new PacketDecoder(() -> loggedIn, new Backlog(), LIMITS, null));
  }

  private static byte[] framed(byte[] payload) {
    ByteBuf out = Unpooled.buffer(payload.length + 16);
    for (int at = 0, part = 0; at <= payload.length; at += Packet.MAX_PAYLOAD) {
      int size = Math.min(Packet.MAX_PAYLOAD, payload.length - at);
      out.writeMediumLE(size).writeByte(part++).writeBytes(payload, at, size);
    }
    return ByteBufUtil.getBytes(out);
  }

  /** Feeds the bytes in pieces of random sizes, each of which must be released. */
  private static List<Packet> feed(
      EmbeddedChannel channel, byte[] bytes, Random random, int largestPiece) {
    for (int at = 0; at < bytes.length; ) {
      int size = Math.min(bytes.length - at, 1 + random.nextInt(largestPiece));
      ByteBuf piece = Unpooled.wrappedBuffer(bytes, at, size);
      channel.writeInbound(piece);
      assertThat(piece.refCnt()).isZero();
      at += size;
    }
    return channel.inboundMessages().stream().map(Packet.class::cast).toList();
  }

  private static byte[] randomBytes(Random random, int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }

  @Test
  void findsTheSameMessagesHoweverTheyAreCut() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      List<byte[]> payloads =
          Stream.generate(() -> randomBytes(random, random.nextInt(4) * random.nextInt(100)))
              .limit(5)
              .toList();
      ByteArrayOutputStream stream = new ByteArrayOutputStream();
      payloads.forEach(payload -> stream.writeBytes(framed(payload)));

      assertThat(feed(channel(true), stream.toByteArray(), random, 1 + random.nextInt(50)))
          .map(Packet::restBytes)
          .containsExactlyElementsOf(payloads);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {Packet.MAX_PAYLOAD - 1, Packet.MAX_PAYLOAD, LIMIT})
  void joinsThePartsOfALongMessage(int size) {
    Random random = new Random(size);
    byte[] payload = new byte[size];
    random.ints(1_000, 0, size).forEach(at -> payload[at] = (byte) at);

    List<Packet> packets = feed(channel(true), framed(payload), random, 1 << 20);

    assertThat(packets).hasSize(1);
    assertThat(packets.get(0).sequence()).isEqualTo(size / Packet.MAX_PAYLOAD);
    assertThat(Arrays.mismatch(packets.get(0).restBytes(), payload)).isEqualTo(-1);
  }

  @Test
  void refusesAMessageOverTheLimit() {
    List<Packet> packets = feed(channel(true), framed(new byte[LIMIT + 1]), new Random(2), 1 << 20);

    assertThat(packets).hasSize(1);
    assertThatThrownBy(packets.get(0)::throwIfRefused).hasMessageContaining("max_allowed_packet");
  }

  @Test
  void refusesALongLoginFromItsHeaderAlone() {
    List<Packet> packets = feed(channel(false), new byte[] {0, 0, 1, 1}, new Random(3), 4);

    assertThatThrownBy(packets.get(0)::throwIfRefused).hasMessageContaining("too long for a login");
  }

  @Test
  void handsTheBytesAfterATlsRequestToTls() {
    List<String> unread = new ArrayList<>();
    EmbeddedChannel channel =
        new EmbeddedChannel(
            new PacketDecoder(
                () -> false,
                new Backlog(),
                LIMITS,
                rest -> unread.add(rest.readCharSequence(rest.readableBytes(), UTF_8).toString())));
    byte[] request = new byte[32];
    request[1] = Capabilities.SSL >> 8;

    channel.writeInbound(Unpooled.copiedBuffer(framed(request), "hello".getBytes(UTF_8)));

    assertThat(unread).containsExactly("hello");
    assertThat(channel.inboundMessages()).isEmpty();
  }

  @Test
  void readsRandomBytesOrRefusesThemWithACodedError() {
    Random random = new Random(4);
    List<Consumer<Packet>> readers =
        List.of(
            Packet::sql,
            in -> LoginRequest.ofHandshake(in, Capabilities.offered(true)),
            in -> LoginRequest.ofChangeUser(in, Capabilities.offered(true)),
            in -> Argument.read(in, random.nextInt(17), DataType.TEXT),
            in -> Argument.read(in, 0x80F0 + random.nextInt(16), DataType.BYTEA));
    int read = 0;
    int refused = 0;
    for (int round = 0; round < 20_000; round++) {
      byte[] payload = randomBytes(random, random.nextInt(64));
      for (int i = 0; i < payload.length; i++) {
        // Small values pass for lengths, so that reading gets beyond the first field.
        payload[i] &= random.nextInt(4) == 0 ? 0xFF : 0x0F;
      }
      try {
        readers.get(round % readers.size()).accept(new Packet(0, ByteBuffer.wrap(payload)));
        read++;
      } catch (GatewayException e) {
        refused++;
      }
      if (round % 20 == 0) {
        List<Packet> packets = feed(channel(random.nextBoolean()), payload, random, 9);
        assertThat(packets.stream().mapToInt(Packet::size).sum())
            .isLessThanOrEqualTo(payload.length);
      }
    }
    assertThat(List.of(read, refused)).allMatch(count -> count > 5_000);
  }
}
