package io.lakegate.wire.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * The bytes on their way to one client. Used by the connection's worker, which it holds up while
 * the client is not reading.
 */
public final class Output {
  private static final int CHUNK_BYTES = 64 * 1024;
  private static final int CHUNKS_IN_FLIGHT = 8;

  private final Channel channel;
  private final Duration patience;
  private final Queue<ChannelFuture> inFlight = new ArrayDeque<>();
  private ByteBuf buffer = Unpooled.buffer();

  /** A client that reads nothing for as long as the patience lasts is disconnected. */
  Output(Channel channel, Duration patience) {
    this.patience = patience;
    this.channel = channel;
  }

  /**
   * Where to append, until the next flush. It is backed by an array, which encoders may fill in
   * place, and needs no release.
   */
  public ByteBuf buffer() {
    return buffer;
  }

  /** Sends the buffer if it has grown large. Call between messages. */
  public void flushIfFull() {
    if (buffer.readableBytes() >= CHUNK_BYTES) {
      send(Unpooled.buffer(CHUNK_BYTES + CHUNK_BYTES / 16));
    }
  }

  public void flush() {
    if (buffer.isReadable()) {
      send(Unpooled.buffer());
    }
  }

  private void send(ByteBuf next) {
    ByteBuf full = buffer;
    buffer = next;
    inFlight.add(channel.writeAndFlush(full));
    awaitAllBut(CHUNKS_IN_FLIGHT);
  }

  /** Waits until the socket has taken everything, or has closed. */
  void drain() {
    flush();
    awaitAllBut(0);
  }

  private void awaitAllBut(int chunks) {
    while (inFlight.size() > chunks) {
      ChannelFuture write = inFlight.remove();
      if (!write.awaitUninterruptibly(patience.toMillis()) || !write.isSuccess()) {
        channel.close().awaitUninterruptibly();
      }
    }
  }
}
