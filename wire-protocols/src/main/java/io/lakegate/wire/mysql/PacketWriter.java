package io.lakegate.wire.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.wire.result.Ascii;
import io.lakegate.wire.result.ValueWriter;
import io.lakegate.wire.transport.Output;
import io.netty.buffer.ByteBuf;

/** Frames and numbers the server's messages. */
final class PacketWriter {
  private static final int HEADER_BYTES = 4;
  private static final int MAX_ONE_BYTE_LENGTH = 250;

  private final Output output;
  private int sequence;
  private int start = -1;

  PacketWriter(Output output) {
    this.output = output;
  }

  /** The next message answers the one with this number. */
  void answer(int requestSequence) {
    sequence = requestSequence + 1;
  }

  /** Gives the buffer to append a payload to. Drops a message that a failure left unfinished. */
  ByteBuf begin() {
    ByteBuf out = output.buffer();
    if (start >= 0) {
      out.writerIndex(start);
    }
    start = out.writerIndex();
    return out.writeInt(0);
  }

  void end() {
    ByteBuf out = output.buffer();
    int length = out.writerIndex() - start - HEADER_BYTES;
    if (length < Packet.MAX_PAYLOAD) {
      out.setIntLE(start, length | (sequence++ << 24));
    } else {
      split(length, out);
    }
    start = -1;
    output.flushIfFull();
  }

  /** Moves the parts up in place, last first, to make room for their headers. */
  private void split(int length, ByteBuf out) {
    int lastPart = length / Packet.MAX_PAYLOAD;
    Ascii.reserve(lastPart * HEADER_BYTES, out);
    for (int part = lastPart; part >= 0; part--) {
      int size = Math.min(Packet.MAX_PAYLOAD, length - part * Packet.MAX_PAYLOAD);
      int from = start + HEADER_BYTES + part * Packet.MAX_PAYLOAD;
      int to = from + part * HEADER_BYTES;
      move(from, to, size, out);
      out.setIntLE(to - HEADER_BYTES, size | ((sequence + part) << 24));
    }
    sequence += lastPart + 1;
  }

  /** Appends a length-encoded integer. */
  static ByteBuf length(long value, ByteBuf out) {
    if (value <= MAX_ONE_BYTE_LENGTH) {
      return out.writeByte((int) value);
    } else if (value < 1 << 16) {
      return out.writeByte(0xFC).writeShortLE((int) value);
    }
    return value < 1 << 24
        ? out.writeByte(0xFD).writeMediumLE((int) value)
        : out.writeByte(0xFE).writeLongLE(value);
  }

  static void sized(String text, ByteBuf out) {
    byte[] bytes = text.getBytes(UTF_8);
    length(bytes.length, out).writeBytes(bytes);
  }

  /** Puts each value's length before it. Most fit the one byte that is kept free for that. */
  static ValueWriter sized(ValueWriter bare) {
    return (index, out) -> {
      int mark = out.writerIndex();
      bare.write(index, out.writeByte(0));
      int size = out.writerIndex() - mark - 1;
      if (size <= MAX_ONE_BYTE_LENGTH) {
        out.setByte(mark, size);
        return;
      }
      int extra = size < 1 << 16 ? 2 : size < 1 << 24 ? 3 : 8;
      Ascii.reserve(extra, out);
      move(mark + 1, mark + 1 + extra, size, out);
      length(size, out.writerIndex(mark)).writerIndex(mark + 1 + extra + size);
    };
  }

  static ByteBuf terminated(String text, ByteBuf out) {
    return out.writeBytes(text.getBytes(UTF_8)).writeByte(0);
  }

  private static void move(int from, int to, int size, ByteBuf out) {
    System.arraycopy(
        out.array(), out.arrayOffset() + from, out.array(), out.arrayOffset() + to, size);
  }
}
