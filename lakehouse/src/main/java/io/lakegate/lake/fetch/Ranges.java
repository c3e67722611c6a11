package io.lakegate.lake.fetch;

import static java.util.Comparator.comparingLong;

import io.lakegate.lake.catalog.Waits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;

/** Reads parts of one stored file: near ones in one request, a large one in several at once. */
public final class Ranges {
  /** The most that one request asks for. */
  public static final int REQUEST_BYTES = 4 << 20;

  /** A little data is cut finer, since its reader waits for all of it. */
  private static final int SHORT_REQUEST_BYTES = 1 << 20;

  private static final long LITTLE_BYTES = 8 << 20;

  /** Reading over a gap of this size costs less than another request. */
  private static final int GAP_BYTES = 64 << 10;

  /** Some bytes of the stored file, and their place in the local one. */
  record Move(long start, long length, long target) {
    long end() {
      return start + length;
    }
  }

  private record Request(long start, long end, List<Move> moves) {}

  private final Supplier<InputFile> file;
  private final Consumer<Transfer> made;
  private final Runnable stop;

  /**
   * Reads one file.
   *
   * @param made told of each request, from any thread
   * @param stop throws once the reading should be given up
   */
  public Ranges(Supplier<InputFile> file, Consumer<Transfer> made, Runnable stop) {
    this.file = file;
    this.made = made;
    this.stop = stop;
  }

  Runnable stop() {
    return stop;
  }

  static Transfer cost(List<Move> moves) {
    List<Request> requests = requests(moves);
    return new Transfer(
        requests.stream().mapToLong(request -> request.end() - request.start()).sum(),
        requests.size());
  }

  private static List<Request> requests(List<Move> moves) {
    long total = moves.stream().mapToLong(Move::length).sum();
    int most = total <= LITTLE_BYTES ? SHORT_REQUEST_BYTES : REQUEST_BYTES;
    List<Request> requests = new ArrayList<>();
    for (Request span : spans(moves)) {
      long length = span.end() - span.start();
      long parts = (length + most - 1) / most;
      for (long part = 0; part < parts; part++) {
        requests.add(
            new Request(
                span.start() + length * part / parts,
                span.start() + length * (part + 1) / parts,
                span.moves()));
      }
    }
    return requests;
  }

  private static List<Request> spans(List<Move> moves) {
    List<Move> sorted = moves.stream().sorted(comparingLong(Move::start)).toList();
    List<Request> spans = new ArrayList<>();
    for (int first = 0, next = 0; first < sorted.size(); first = next) {
      long end = sorted.get(first).end();
      while (next < sorted.size() && sorted.get(next).start() <= end + GAP_BYTES) {
        end = Math.max(end, sorted.get(next++).end());
      }
      spans.add(new Request(sorted.get(first).start(), end, sorted.subList(first, next)));
    }
    return spans;
  }

  /** Returns once every byte has been written. A request gets its thread only in its turn. */
  void copy(List<Move> moves, FileChannel target) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    List<Request> requests = requests(moves);
    AtomicInteger left = new AtomicInteger(requests.size());
    for (int i = 0; i < requests.size() && !done.isDone(); i++) {
      stop.run();
      Request request = requests.get(i);
      int length = (int) (request.end() - request.start());
      InputFile input = file.get();
      Runnable leave = InFlight.enter(input.location(), length);
      Waits.start(
          () -> {
            try {
              scatter(request, fetch(input, request.start(), length), target);
              if (left.decrementAndGet() == 0) {
                done.complete(true);
              }
            } catch (RuntimeException | Error e) {
              done.completeExceptionally(e);
            } finally {
              leave.run();
            }
          });
    }
    if (!requests.isEmpty()) {
      Waits.await(done, stop);
    }
  }

  private static void scatter(Request request, byte[] bytes, FileChannel target) {
    for (Move move : request.moves()) {
      long start = Math.max(move.start(), request.start());
      long length = Math.min(move.end(), request.end()) - start;
      if (length > 0) {
        write(
            ByteBuffer.wrap(bytes, (int) (start - request.start()), (int) length),
            target,
            move.target() + start - move.start());
      }
    }
  }

  /** In small steps, since the JDK keeps a native buffer of a write's size for each thread. */
  static void write(ByteBuffer bytes, FileChannel target, long position) {
    try {
      for (long at = position; bytes.hasRemaining(); ) {
        int written =
            target.write(bytes.slice(bytes.position(), Math.min(bytes.remaining(), 1 << 17)), at);
        bytes.position(bytes.position() + written);
        at += written;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One request, on this thread. */
  byte[] read(long start, int length) {
    InputFile input = file.get();
    Runnable leave = InFlight.enter(input.location(), length);
    try {
      return fetch(input, start, length);
    } finally {
      leave.run();
    }
  }

  /** Fewer bytes than were asked for are an error. The store's client has already retried. */
  private byte[] fetch(InputFile input, long start, int length) {
    stop.run();
    byte[] bytes = new byte[length];
    try (SeekableInputStream in = input.newStream()) {
      if (in instanceof RangeReadable ranges) {
        ranges.readFully(start, bytes, 0, length);
      } else {
        in.seek(start);
        IOUtil.readFully(in, bytes, 0, length);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    made.accept(new Transfer(length, 1));
    return bytes;
  }
}
