package io.lakegate.lake.fetch;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/**
 * Bounds the requests of the whole process, and the heap that their bytes take. Turns are fair, so
 * a lookup does not wait for a scan. A bucket gets half, so one that hangs does not stop the
 * others.
 */
final class InFlight {
  private static final int REQUESTS_PER_BUCKET = 64;
  private static final int BUCKET_BYTES =
      (int)
          Math.min(
              (long) REQUESTS_PER_BUCKET * Ranges.REQUEST_BYTES,
              Runtime.getRuntime().maxMemory() / 10);
  private static final Semaphore ALL = new Semaphore(2 * BUCKET_BYTES, true);
  private static final Map<String, Semaphore> BY_BUCKET = new ConcurrentHashMap<>();

  private InFlight() {}

  /** Waits for a request's turn, and returns what ends it. */
  static Runnable enter(String location, int bytes) {
    int end = location.indexOf('/', location.indexOf("//") + 2);
    Semaphore bucket =
        BY_BUCKET.computeIfAbsent(
            location.substring(0, Math.max(0, end)), name -> new Semaphore(BUCKET_BYTES, true));
    int share = Math.min(BUCKET_BYTES, Math.max(bytes, BUCKET_BYTES / REQUESTS_PER_BUCKET));
    bucket.acquireUninterruptibly(share);
    ALL.acquireUninterruptibly(share);
    return () -> {
      ALL.release(share);
      bucket.release(share);
    };
  }
}
