package io.lakegate.wire.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.access.Limits;
import io.lakegate.wire.transport.Backlog;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FrameDecoderTest {
  private static final int LIMIT = 200;
  private static final Limits LIMITS =
      new Limits(1, LIMIT, LIMIT, Duration.ofMinutes(1), Duration.ofMinutes(1), 1, 1);

  private final Random random = new Random(3);

  @Test
  void fragmentsGiveTheSameFrames() {
    for (int round = 0; round < 200; round++) {
      List<String> expected = new ArrayList<>();
      assertThat(decodeInFragments(conversation(expected))).isEqualTo(expected);
    }
  }

  @Test
  void damagedInputEndsInOneRefusalAtMost() {
    int lost = 0;
    for (int round = 0; round < 2_000; round++) {
      byte[] input = conversation(new ArrayList<>());
      for (int count = 1 << random.nextInt(10); count > 0; count--) {
        input[random.nextInt(input.length)] = (byte) random.nextInt();
      }
      List<String> frames = decodeInFragments(input);
      int garbage = frames.indexOf(Frame.GARBAGE + "");
      assertThat(garbage).isIn(-1, frames.size() - 1);
      lost += garbage < 0 ? 0 : 1;
    }
    assertThat(lost).isPositive();
  }

  private byte[] conversation(List<String> frames) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(RawClient.bytes(8, 80877103, 9, 3 << 16, ""));
    frames.addAll(List.of(Frame.STARTUP + "04d2162f", Frame.STARTUP + "0003000000"));
    for (int i = 0; i < 10; i++) {
      char type = "QPBES".charAt(random.nextInt(5));
      byte[] body = new byte[random.nextBoolean() ? 0 : random.nextInt(2 * LIMIT)];
      random.nextBytes(body);
      out.writeBytes(RawClient.message(type, body));
      frames.add(type + (body.length + 4 > LIMIT ? "" : HexFormat.of().formatHex(body)));
    }
    return out.toByteArray();
  }

  private List<String> decodeInFragments(byte[] input) {
    EmbeddedChannel channel =
        new EmbeddedChannel(new FrameDecoder(() -> true, new Backlog(), LIMITS, null));
    List<ByteBuf> fragments = new ArrayList<>();
    int longest = 1 << random.nextInt(10);
    for (int at = 0; at < input.length; ) {
      int length = Math.min(input.length - at, 1 + random.nextInt(longest));
      ByteBuf fragment = Unpooled.copiedBuffer(input, at, length);
      fragments.add(fragment);
      channel.writeInbound(fragment);
      at += length;
    }
    channel.finish();
    assertThat(fragments.stream().mapToInt(ByteBuf::refCnt).sum()).isZero();
    List<String> frames = new ArrayList<>();
    for (Frame frame = channel.readInbound(); frame != null; frame = channel.readInbound()) {
      frames.add(frame.type() + ByteBufUtil.hexDump(Unpooled.wrappedBuffer(frame.rest())));
    }
    return frames;
  }
}
