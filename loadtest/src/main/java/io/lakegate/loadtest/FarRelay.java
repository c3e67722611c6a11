package io.lakegate.loadtest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** Makes a loopback HTTP server seem as far away as an object store, and counts its traffic. */
final class FarRelay implements AutoCloseable {
  static final Duration DELAY = Duration.ofMillis(20);
  static final long BYTES_PER_SECOND = 90_000_000;

  /** A thread that has overslept may make up for this much, so that the rate is reached. */
  private static final long SLACK_NANOS = 3_000_000;

  private static final Pattern REQUEST = Pattern.compile("(GET|HEAD|PUT|POST|DELETE) /");

  /** The bytes are those that the server sent, with their headers. */
  record Traffic(long bytes, long requests) {}

  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong requests = new AtomicLong();
  private final Relay relay;

  FarRelay(int target) throws IOException {
    relay = new Relay(target, Link::new);
  }

  int port() {
    return relay.port();
  }

  /** The traffic since the last call, once it has stopped: what was fetched ahead counts too. */
  Traffic take() {
    long seen;
    do {
      seen = bytes.get() + requests.get();
      waitUntil(System.nanoTime() + 2 * DELAY.toNanos());
    } while (seen != bytes.get() + requests.get());
    return new Traffic(bytes.getAndSet(0), requests.getAndSet(0));
  }

  private static void waitUntil(long nanos) {
    for (long left = nanos - System.nanoTime(); left > 0; left = nanos - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }

  /** Each turn of the client is delayed, and each direction has its own rate. */
  private final class Link implements Relay.Link {
    private final AtomicBoolean answered = new AtomicBoolean(true);
    private long sentBy = System.nanoTime();
    private long receivedBy = sentBy;

    @Override
    public void toServer(byte[] data, int length) {
      if (answered.getAndSet(false)) {
        sentBy = System.nanoTime() + DELAY.toNanos();
        if (REQUEST.matcher(new String(data, 0, Math.min(length, 8), ISO_8859_1)).lookingAt()) {
          requests.incrementAndGet();
        }
      }
      sentBy = pace(sentBy, length);
    }

    @Override
    public void toClient(int length) {
      receivedBy = pace(answered.getAndSet(true) ? receivedBy : System.nanoTime(), length);
      bytes.addAndGet(length);
    }

    private static long pace(long free, int length) {
      long due =
          Math.max(free, System.nanoTime() - SLACK_NANOS)
              + length * 1_000_000_000L / BYTES_PER_SECOND;
      waitUntil(due);
      return due;
    }
  }

  @Override
  public void close() throws IOException {
    relay.close();
  }
}
