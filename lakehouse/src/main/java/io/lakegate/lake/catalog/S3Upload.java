package io.lakegate.lake.catalog;

import io.lakegate.api.engine.Cancellation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/**
 * Sends an object's parts from memory, several at once, while more are written. The writer waits
 * when the store is slower. Iceberg's own stream would queue parts on the disk without a bound, and
 * cannot be abandoned. For one thread.
 */
final class S3Upload extends Upload {
  private static final Logger LOG = LoggerFactory.getLogger(S3Upload.class);
  private static final int FIRST_BUFFER_BYTES = 1 << 14;

  /** The parts in flight of all uploads together. */
  private static final int ALL_BYTES =
      (int) Math.min(1 << 28, Runtime.getRuntime().maxMemory() / 16);

  private static final Semaphore ROOM = new Semaphore(ALL_BYTES, true);

  private final S3Files store;
  private final S3Writes writes;
  private final int partBytes;
  private final Cancellation abandoned = new Cancellation();
  private final List<CompletableFuture<CompletedPart>> parts = new ArrayList<>();
  private byte[] buffer = new byte[0];
  private int buffered;
  private long position;
  private @Nullable String upload;
  private @Nullable RuntimeException failure;
  private boolean closed;

  S3Upload(S3Files store, S3Writes writes) {
    this.store = store;
    this.writes = writes;
    this.partBytes = writes.settings().multiPartSize();
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (closed) {
      throw new IOException("The upload has ended", failure);
    }
    for (int done = 0; done < length; ) {
      if (buffered == partBytes) {
        orAbandon(this::sendPart);
      }
      int count = Math.min(length - done, partBytes - buffered);
      if (buffered + count > buffer.length) {
        long wanted =
            parts.isEmpty() ? Math.max(FIRST_BUFFER_BYTES, 2L * (buffered + count)) : partBytes;
        buffer = Arrays.copyOf(buffer, (int) Math.min(partBytes, wanted));
      }
      System.arraycopy(bytes, offset + done, buffer, buffered, count);
      buffered += count;
      done += count;
    }
    position += length;
  }

  private void sendPart() {
    String id = upload == null ? store.request(writes::begin) : upload;
    upload = id;
    int atOnce = writes.settings().multipartUploadThreads();
    if (parts.size() >= atOnce) {
      await(parts.get(parts.size() - atOnce));
    }
    int room = Math.min(ALL_BYTES, buffered);
    ROOM.acquireUninterruptibly(room);
    byte[] bytes = buffer;
    int length = buffered;
    int number = parts.size() + 1;
    CompletableFuture<CompletedPart> part = new CompletableFuture<>();
    parts.add(part);
    Waits.start(
        Waits.completing(
            part,
            () -> {
              try {
                return store.request(
                    abandoned, client -> writes.send(client, id, number, bytes, length));
              } finally {
                ROOM.release(room);
              }
            }));
    buffer = new byte[0];
    buffered = 0;
  }

  private static CompletedPart await(CompletableFuture<CompletedPart> part) {
    return Waits.await(part, () -> {});
  }

  /** After a failed write it fails again, so that nobody takes the object for made. */
  @Override
  public void close() throws IOException {
    if (!closed) {
      orAbandon(this::finish);
      closed = true;
    } else if (failure != null) {
      throw new IOException("The upload has failed", failure);
    }
  }

  private void finish() {
    String id = upload;
    if (id == null) {
      store.request(client -> writes.put(client, buffer, buffered));
      return;
    }
    sendPart();
    List<CompletedPart> sent = parts.stream().map(S3Upload::await).toList();
    store.request(client -> writes.complete(client, id, sent, position));
  }

  private void orAbandon(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      failure = e;
      abandon();
      throw e;
    }
  }

  @Override
  void abandon() {
    String id = closed ? null : upload;
    closed = true;
    if (id == null) {
      return;
    }
    abandoned.cancel("the upload was abandoned");
    // S3 may keep a part that arrives after the abort.
    parts.forEach(part -> part.handle((sent, failed) -> true).join());
    boolean interrupted = Thread.interrupted();
    try {
      store.request(client -> writes.abort(client, id));
    } catch (RuntimeException e) {
      LOG.warn("Could not remove the uploaded parts of {}: {}", writes.location(), e.toString());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
