package io.lakegate.wire.mysql;

import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.wire.transport.Backlog;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Joins the client's bytes into messages. Memory grows with the bytes that have come, never with
 * the length that a header claims.
 *
 * <pre>
 * int3 length | int1 sequence | payload      (a length of 0xFFFFFF means that more follows)
 * </pre>
 */
final class PacketDecoder extends ChannelInboundHandlerAdapter {
  private static final int HEADER_BYTES = 4;
  private static final int TLS_REQUEST_BYTES = 32;

  /** What is kept of a message that has no room: its command, and any statement that it names. */
  private static final int HEAD_BYTES = 5;

  private final BooleanSupplier loggedIn;
  private final Backlog backlog;
  private final Limits limits;
  private @Nullable Consumer<ByteBuf> startTls;

  private int header;
  private int headerBytes;
  private int payloadLeft;
  private int sequence;
  private boolean continued;
  private long messageBytes;
  private byte[] message = new byte[0];
  private int filled;
  private boolean lost;
  private @Nullable GatewayException noRoom;

  /** {@code startTls} takes the unread bytes, and is null where that is not offered. */
  PacketDecoder(
      BooleanSupplier loggedIn,
      Backlog backlog,
      Limits limits,
      @Nullable Consumer<ByteBuf> startTls) {
    this.backlog = backlog;
    this.loggedIn = loggedIn;
    this.limits = limits;
    this.startTls = startTls;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    ByteBuf in = (ByteBuf) bytes;
    try {
      while (in.isReadable() && !lost) {
        if (headerBytes < HEADER_BYTES) {
          readHeader(context, in);
        } else {
          readPayload(in);
        }
        if (headerBytes == HEADER_BYTES && payloadLeft == 0 && !lost) {
          headerBytes = 0;
          if (!continued) {
            endMessage(context, in);
          }
        }
      }
    } finally {
      in.release();
    }
  }

  private void readHeader(ChannelHandlerContext context, ByteBuf in) {
    header = (header >>> 8) | (in.readByte() << 24);
    if (++headerBytes < HEADER_BYTES) {
      return;
    }
    boolean inOrder = !continued || header >>> 24 == ((sequence + 1) & 0xFF);
    sequence = header >>> 24;
    payloadLeft = header & Packet.MAX_PAYLOAD;
    continued = payloadLeft == Packet.MAX_PAYLOAD;
    messageBytes += payloadLeft;
    if (!inOrder) {
      giveUp(context, Packet.malformed("its parts are out of order"));
    } else if (messageBytes > limits.loginMessageBytes() && !loggedIn.getAsBoolean()) {
      giveUp(context, Packet.malformed("it is too long for a login"));
    } else if (noRoom == null) {
      noRoom = backlog.expect(isTooLong() ? 0 : messageBytes);
      if (noRoom != null) {
        message = Arrays.copyOf(message, HEAD_BYTES);
        filled = Math.min(filled, HEAD_BYTES);
      }
    }
  }

  /** A message that is too long is still taken off the socket: the client reads nothing before. */
  private void readPayload(ByteBuf in) {
    int count = Math.min(payloadLeft, in.readableBytes());
    payloadLeft -= count;
    if (isTooLong()) {
      message = new byte[0];
      in.skipBytes(count);
      return;
    }
    if (noRoom != null) {
      int kept = Math.min(count, HEAD_BYTES - filled);
      in.readBytes(message, filled, kept).skipBytes(count - kept);
      filled += kept;
      return;
    }
    if (filled + count > message.length) {
      long room = Math.min(messageBytes, Math.max(filled + count, 2L * message.length));
      message = Arrays.copyOf(message, (int) room);
    }
    in.readBytes(message, filled, count);
    filled += count;
  }

  private boolean isTooLong() {
    return messageBytes > limits.messageBytes() && loggedIn.getAsBoolean();
  }

  private void endMessage(ChannelHandlerContext context, ByteBuf in) {
    if (isTooLong()) {
      giveUp(context, tooLong(limits.messageBytes()));
      return;
    }
    Packet packet = new Packet(sequence, ByteBuffer.wrap(message, 0, filled)).cutFor(noRoom);
    noRoom = null;
    boolean asksForTls = filled == TLS_REQUEST_BYTES && (message[1] & (Capabilities.SSL >> 8)) != 0;
    Consumer<ByteBuf> tls = startTls;
    startTls = null;
    message = new byte[0];
    filled = 0;
    messageBytes = 0;
    if (tls == null || !asksForTls) {
      context.fireChannelRead(packet);
      return;
    }
    // The client does not wait for an answer, so its TLS hello may be among these very bytes.
    tls.accept(in);
  }

  static GatewayException tooLong(int maxBytes) {
    return new GatewayException(
            ErrorCode.MESSAGE_TOO_LONG,
            "Got a packet bigger than 'max_allowed_packet' bytes (" + maxBytes + ")")
        .withHint("Split the statement or its parameters into smaller ones.");
  }

  private void giveUp(ChannelHandlerContext context, GatewayException reason) {
    lost = true;
    message = new byte[0];
    context.fireChannelRead(Packet.refused(sequence, reason));
  }
}
