package io.lakegate.lake.write;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.Upload;
import io.lakegate.lake.catalog.Waits;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.apache.iceberg.io.FileIO;

/** Sends one write's staged files to their store, while the next are being made. For one thread. */
final class Uploads {
  private static final int FILES_AT_ONCE = 4;

  /**
   * Each file that is being sent fills a part of 8 MB on the heap, of which they get a sixteenth.
   */
  private static final Semaphore SENDERS =
      new Semaphore((int) Math.max(2, Runtime.getRuntime().maxMemory() >> 27), true);

  private final FileIO io;
  private final Runnable stop;
  private final Cancellation givenUp = new Cancellation();
  private final Deque<CompletableFuture<Long>> running = new ArrayDeque<>();
  private final Queue<String> begun = new ConcurrentLinkedQueue<>();

  /**
   * Sends nothing yet.
   *
   * @param stop throws once the work should be given up
   */
  Uploads(FileIO io, Runnable stop) {
    this.io = io;
    this.stop = stop;
  }

  /** Takes over a file. Waits while the store is behind, so that few files lie on the disk. */
  void start(Path file, String location) {
    awaitAllBut(FILES_AT_ONCE - 1);
    running.add(
        CompletableFuture.supplyAsync(
            () -> Waits.holding(SENDERS, givenUp, () -> send(file, location)), Waits::start));
  }

  private long send(Path file, String location) {
    begun.add(location);
    try (InputStream in = Files.newInputStream(file)) {
      long size =
          Upload.write(
              io.newOutputFile(location), out -> Waits.copy(in, out, givenUp::throwIfCancelled));
      if (io instanceof TableStorage storage) {
        storage.written(location, file);
      }
      Files.deleteIfExists(file);
      return size;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void awaitAll() {
    awaitAllBut(0);
  }

  private void awaitAllBut(int count) {
    while (running.size() > count) {
      Waits.await(running.getFirst(), stop);
      running.removeFirst().join();
    }
  }

  /** Stops, and deletes all that has been sent. */
  void discard() {
    givenUp.cancel("the write has failed");
    running.forEach(upload -> upload.handle((sent, failed) -> true).join());
    begun.forEach(location -> TableStorage.discard(io, location));
  }
}
