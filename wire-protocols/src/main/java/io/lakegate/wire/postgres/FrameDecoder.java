package io.lakegate.wire.postgres;

import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.wire.transport.Backlog;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the client's bytes into {@link Frame}s.
 *
 * <pre>
 * first:  int32 length | int32 version or request code | body
 * later:  byte type | int32 length | body            (a length counts itself)
 * </pre>
 */
final class FrameDecoder extends ByteToMessageDecoder {
  /** Starts TLS, with the bytes that have arrived after the request for it. */
  interface Encryption {
    void start(ByteBuf unread);
  }

  private static final int MAX_STARTUP_BYTES = 10_000;
  private static final int LONG_BYTES = 1 << 20;

  /** A client that opens with TLS, unasked, sends this byte first. No startup packet can. */
  private static final int TLS_HANDSHAKE = 0x16;

  /** Every other type byte means that the client has lost step, so its length means nothing. */
  private static final String MESSAGE_TYPES = "QPBDECHSXFpdcf";

  private enum State {
    STARTUP,
    MESSAGES,
    LOST
  }

  private final BooleanSupplier loggedIn;
  private final Backlog backlog;
  private final int maxBytes;
  private final int maxLoginBytes;
  private @Nullable Encryption offer;
  private State state = State.STARTUP;
  private int bytesToDiscard;
  private boolean hasRoom;

  FrameDecoder(
      BooleanSupplier loggedIn, Backlog backlog, Limits limits, @Nullable Encryption offer) {
    this.backlog = backlog;
    this.loggedIn = loggedIn;
    this.maxBytes = limits.messageBytes();
    this.maxLoginBytes = limits.loginMessageBytes();
    this.offer = offer;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (bytesToDiscard > 0) {
      int count = Math.min(bytesToDiscard, in.readableBytes());
      in.skipBytes(count);
      bytesToDiscard -= count;
      return;
    }
    switch (state) {
      case STARTUP -> decodeStartup(context, in, out);
      case MESSAGES -> decodeMessage(in, out);
      case LOST -> in.skipBytes(in.readableBytes());
    }
  }

  private void decodeStartup(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (in.readableBytes() < 4) {
      return;
    }
    int length = in.getInt(in.readerIndex());
    Encryption encryption = offer;
    if (encryption != null && length >>> 24 == TLS_HANDSHAKE) {
      offer = null;
      encryption.start(in);
    } else if (length < 8 || length > Math.min(MAX_STARTUP_BYTES, maxLoginBytes)) {
      giveUp(in, out, "invalid length of startup packet");
    } else if (in.readableBytes() >= length) {
      if (encryption != null && in.getInt(in.readerIndex() + 4) == Login.SSL_REQUEST) {
        // Answered here, not by the worker, so that the switch comes before the next byte is read.
        offer = null;
        context
            .writeAndFlush(Unpooled.wrappedBuffer(new byte[] {'S'}))
            .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
        encryption.start(in.skipBytes(length));
        return;
      }
      if (!Login.asksForEncryption(in.getInt(in.readerIndex() + 4))) {
        state = State.MESSAGES;
      }
      out.add(read(Frame.STARTUP, in.skipBytes(4), length - 4));
    }
  }

  private void decodeMessage(ByteBuf in, List<Object> out) {
    if (in.readableBytes() < 5) {
      return;
    }
    char type = (char) in.getUnsignedByte(in.readerIndex());
    int length = in.getInt(in.readerIndex() + 1);
    if (MESSAGE_TYPES.indexOf(type) < 0) {
      giveUp(in, out, "invalid frontend message type " + (int) type);
    } else if (length < 4) {
      giveUp(in, out, "invalid message length");
    } else if (length > maxLoginBytes && !loggedIn.getAsBoolean()) {
      giveUp(in, out, "a message before login may have at most " + maxLoginBytes + " bytes");
    } else if (length > maxBytes && loggedIn.getAsBoolean()) {
      discard(in, out, type, length, tooLarge(length));
    } else {
      GatewayException noRoom =
          hasRoom || length <= Backlog.SMALL_BYTES ? null : backlog.expect(length - 4);
      if (noRoom == null) {
        collect(in, out, type, length);
      } else {
        discard(in, out, type, length, noRoom);
      }
    }
  }

  private void discard(ByteBuf in, List<Object> out, char type, int length, GatewayException why) {
    in.skipBytes(5);
    bytesToDiscard = length - 4;
    out.add(Frame.refused(type, why));
  }

  private void collect(ByteBuf in, List<Object> out, char type, int length) {
    hasRoom = in.readableBytes() <= length;
    if (in.readableBytes() > length) {
      out.add(read(type, in.skipBytes(5), length - 4));
    } else if (in.readableBytes() > LONG_BYTES && in.writableBytes() < LONG_BYTES) {
      // Left to itself, the buffer would be copied after every 4 MB.
      in.ensureWritable(Math.min(length + 1 - in.readableBytes(), in.readableBytes()), false);
    }
  }

  private GatewayException tooLarge(int length) {
    return new GatewayException(
            ErrorCode.LIMIT_EXCEEDED,
            "message of " + length + " bytes exceeds the limit of " + maxBytes + " bytes")
        .withHint("Split the statement or its parameters into smaller ones.");
  }

  private static Frame read(char type, ByteBuf in, int length) {
    byte[] body = new byte[length];
    in.readBytes(body);
    return new Frame(type, body);
  }

  private void giveUp(ByteBuf in, List<Object> out, String reason) {
    state = State.LOST;
    in.skipBytes(in.readableBytes());
    out.add(Frame.refused(Frame.GARBAGE, Frame.violation(reason)));
  }
}
