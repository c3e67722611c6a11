package io.lakegate.wire.transport;

import io.lakegate.api.access.Lease;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QuerySession;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A window on the bytes that a client uploads, in which a reader finds one row after another. It
 * grows to hold the longest row, and counts that against the user's share of the heap.
 */
public final class UploadBuffer implements AutoCloseable {
  private static final int FIRST_SIZE = Backlog.SMALL_BYTES;

  private final Supplier<@Nullable ByteBuffer> messages;
  private final QuerySession session;
  private final int maxRowBytes;
  private ByteBuffer pending = ByteBuffer.allocate(0);
  private Lease room = Lease.NONE;
  private byte[] bytes = new byte[FIRST_SIZE];
  private int start;
  private int end;
  private boolean ended;

  /** The messages end with a null. */
  public UploadBuffer(
      Supplier<@Nullable ByteBuffer> messages, QuerySession session, int maxRowBytes) {
    this.messages = messages;
    this.session = session;
    this.maxRowBytes = maxRowBytes;
  }

  /**
   * Valid until {@link #fill}, as are {@link #start} and {@link #end}. Readers may overwrite it.
   */
  public byte[] bytes() {
    return bytes;
  }

  /** Where the current row begins. */
  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  public void skip(int count) {
    start += count;
  }

  /** The byte so far after the row's start, or -1 if the upload ends before it. May fill. */
  public int peek(int offset) {
    return start + offset < end || has(offset + 1L) ? bytes[start + offset] & 0xFF : -1;
  }

  /** Waits until so many bytes follow the row's start. False if the upload ends first. */
  public boolean has(long count) {
    while (end - start < count) {
      if (!fill()) {
        return false;
      }
    }
    return true;
  }

  /** Adds at least a byte, and may move the row. False at the end of the upload. */
  public boolean fill() {
    while (!pending.hasRemaining()) {
      ByteBuffer next = ended ? null : messages.get();
      if (next == null) {
        ended = true;
        return false;
      }
      pending = next;
    }
    if (end == bytes.length) {
      makeRoom();
    }
    int count = Math.min(pending.remaining(), bytes.length - end);
    pending.get(bytes, end, count);
    end += count;
    return true;
  }

  private void makeRoom() {
    byte[] old = bytes;
    if (start == 0) {
      if (old.length >= maxRowBytes) {
        throw new GatewayException(
                ErrorCode.LIMIT_EXCEEDED, "a row may have at most " + maxRowBytes + " bytes")
            .withHint(
                "Look for a quote that is never closed. The server's limits.message-size sets the limit.");
      }
      int size = (int) Math.min(maxRowBytes, 2L * old.length);
      room.close();
      room = Lease.NONE;
      room = session.receive(size);
      bytes = new byte[size];
    }
    System.arraycopy(old, start, bytes, 0, end - start);
    end -= start;
    start = 0;
  }

  @Override
  public void close() {
    room.close();
  }
}
