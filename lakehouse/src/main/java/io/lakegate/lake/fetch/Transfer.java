package io.lakegate.lake.fetch;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;

/** An amount of reading from a store. */
public record Transfer(long bytes, long requests) {
  public static final Transfer NONE = new Transfer(0, 0);

  public Transfer plus(Transfer other) {
    return new Transfer(bytes + other.bytes, requests + other.requests);
  }

  /** A running total. Thread-safe. */
  public static final class Count {
    private final AtomicReference<Transfer> total = new AtomicReference<>(NONE);

    public void add(Transfer more) {
      total.accumulateAndGet(more, Transfer::plus);
    }

    public Transfer total() {
      return requireNonNull(total.get());
    }
  }
}
