package io.lakegate.agent;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** Runs with the real time, which Iceberg stamps snapshots with, until a test says otherwise. */
final class TestClock implements InstantSource {
  private volatile InstantSource source = InstantSource.system();

  void skip(Duration time) {
    source = InstantSource.offset(source, time);
  }

  void stopAt(Instant time) {
    source = InstantSource.fixed(time);
  }

  @Override
  public Instant instant() {
    return source.instant();
  }
}
