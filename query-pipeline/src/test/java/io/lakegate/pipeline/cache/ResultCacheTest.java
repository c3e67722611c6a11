package io.lakegate.pipeline.cache;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ResultCacheTest {
  private static final List<Column> COLUMNS = List.of(new Column("n", DataType.BIGINT));
  private static final int BATCH_ROWS = 100;
  private static final long SUM_OF_THREE_BATCHES = 300 * 299 / 2;
  private static final ResultCacheConfig CONFIG = new ResultCacheConfig(true, 50_000, 5_000);
  private static final ResultKey KEY = key("SELECT secret");

  private final BufferAllocator allocator = new RootAllocator();
  private final AtomicInteger runs = new AtomicInteger();
  private ResultCache cache = new ResultCache(CONFIG, allocator, Duration.ofMinutes(5));

  @AfterEach
  void nothingLeaks() {
    allocator.close();
  }

  @Test
  void identicalQueriesAtOnceRunOnce() throws Exception {
    ResultStream first = open(KEY, 3, new Cancellation());
    List<FutureTask<Long>> others = waiting(4, new Cancellation());

    assertThat(sum(first)).isEqualTo(SUM_OF_THREE_BATCHES);

    assertAllRight(others);
    assertThat(runs).hasValue(1);
    assertThat(cache.hits()).isEqualTo(4);
    assertThat(cache.misses()).isEqualTo(1);
  }

  @Test
  void whenTheFirstIsCancelledOneOtherTakesOver() throws Exception {
    Cancellation cancellation = new Cancellation();
    ResultStream first = open(KEY, 3, cancellation);
    List<FutureTask<Long>> others = waiting(4, new Cancellation());

    first.next();
    cancellation.cancel("stop");
    first.close();

    assertAllRight(others);
    assertThat(runs).hasValue(2);
  }

  @Test
  void oneThatWaitsCanBeCancelledAlone() {
    ResultStream first = open(KEY, 3, new Cancellation());
    Cancellation cancellation = new Cancellation();
    FutureTask<Long> other = waiting(1, cancellation).get(0);

    cancellation.cancel("enough");

    assertThatThrownBy(() -> other.get(30, SECONDS)).hasRootCauseMessage("enough");
    assertThat(sum(first)).isEqualTo(SUM_OF_THREE_BATCHES);
  }

  @Test
  void clientThatStopsReadingHoldsNobodyUp() throws Exception {
    cache = new ResultCache(CONFIG, allocator, Duration.ofMillis(50));
    try (ResultStream stalled = open(KEY, 3, new Cancellation())) {
      stalled.next();

      FutureTask<Long> other = new FutureTask<>(() -> sum(open(KEY, 3, new Cancellation())));
      new Thread(other).start();

      assertAllRight(List.of(other));
    }
  }

  @Test
  void partOfResultIsNeverServed() throws Exception {
    ResultStream stopped = open(KEY, 3, new Cancellation());
    List<FutureTask<Long>> others = waiting(2, new Cancellation());
    stopped.next();
    stopped.close();
    assertAllRight(others);

    ResultKey failing = key("fails");
    assertThatThrownBy(
            () ->
                sum(
                    cache
                        .answer(
                            failing,
                            "ana",
                            () -> false,
                            new Cancellation(),
                            () -> new Numbers(3, 2))
                        .rows()))
        .hasMessage("broken");
    assertThat(sum(open(failing, 3, new Cancellation()))).isEqualTo(SUM_OF_THREE_BATCHES);

    ResultKey interrupted = key("ends early");
    Cancellation cancellation = new Cancellation();
    ResultStream cut = open(interrupted, 1, cancellation);
    cancellation.cancel("stop");
    sum(cut);
    assertThat(sum(open(interrupted, 3, new Cancellation()))).isEqualTo(SUM_OF_THREE_BATCHES);
  }

  @Test
  void tooLargeResultIsNeitherKeptNorWaitedFor() {
    assertThat(sum(open(KEY, 10, new Cancellation()))).isEqualTo(1000 * 999 / 2);

    try (ResultStream unread = open(KEY, 10, new Cancellation())) {
      assertThat(sum(open(KEY, 10, new Cancellation()))).isEqualTo(1000 * 999 / 2);
      assertThat(unread.next()).isTrue();
    }
    assertThat(runs).hasValue(3);
  }

  @Test
  void staysWithinItsSizeAndReadersOutliveEviction() {
    sum(open(KEY, 3, new Cancellation()));
    ResultStream reader = open(KEY, 3, new Cancellation());

    for (int i = 0; i < 200; i++) {
      sum(open(key("query " + i), 3, new Cancellation()));
    }

    assertThat(cache.bytes()).isBetween(CONFIG.size() / 2, CONFIG.size());
    assertThat(sum(reader)).isEqualTo(SUM_OF_THREE_BATCHES);
  }

  @Test
  void nobodyElseWaitsForTheRunOfABusyUser() {
    try (ResultStream queued =
        cache.answer(KEY, "bob", () -> true, new Cancellation(), () -> new Numbers(3, -1)).rows()) {
      assertThat(sum(open(KEY, 3, new Cancellation()))).isEqualTo(SUM_OF_THREE_BATCHES);
      assertThat(queued.next()).isTrue();
    }
    assertThat(runs).hasValue(2);
  }

  @Test
  void keyDoesNotShowItsSql() {
    assertThat(KEY.toString()).doesNotContain("secret");
  }

  private static ResultKey key(String sql) {
    return new ResultKey(List.of(), new EngineSql(List.of(sql), List.of()), COLUMNS, List.of());
  }

  private ResultStream open(ResultKey key, int batches, Cancellation cancellation) {
    return cache
        .answer(key, "ana", () -> false, cancellation, () -> new Numbers(batches, -1))
        .rows();
  }

  /** Returns once all of them wait for the run that is open. */
  private List<FutureTask<Long>> waiting(int count, Cancellation cancellation) {
    List<FutureTask<Long>> tasks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      FutureTask<Long> task = new FutureTask<>(() -> sum(open(KEY, 3, cancellation)));
      Thread thread = new Thread(task);
      thread.setDaemon(true);
      thread.start();
      await()
          .pollInterval(Duration.ofMillis(5))
          .atMost(30, SECONDS)
          .until(() -> thread.getState() == Thread.State.TIMED_WAITING);
      tasks.add(task);
    }
    return tasks;
  }

  private static void assertAllRight(List<FutureTask<Long>> tasks) throws Exception {
    for (FutureTask<Long> task : tasks) {
      assertThat(task.get(30, SECONDS)).isEqualTo(SUM_OF_THREE_BATCHES);
    }
  }

  private static long sum(ResultStream rows) {
    try (rows) {
      long sum = 0;
      while (rows.next()) {
        for (int row = 0; row < rows.batch().getRowCount(); row++) {
          sum += ((BigIntVector) rows.batch().getVector(0)).get(row);
        }
      }
      return sum;
    }
  }

  /** Counts from 0, and reuses its vector as an engine does. */
  private final class Numbers implements ResultStream {
    private final BigIntVector vector = new BigIntVector("n", allocator);
    private final VectorSchemaRoot root = VectorSchemaRoot.of(vector);
    private final int batches;
    private final int failsAt;
    private int sent;

    Numbers(int batches, int failsAt) {
      this.batches = batches;
      this.failsAt = failsAt;
      runs.incrementAndGet();
    }

    @Override
    public List<Column> columns() {
      return COLUMNS;
    }

    @Override
    public boolean next() {
      if (sent == failsAt) {
        throw new GatewayException(ErrorCode.IO_ERROR, "broken");
      } else if (sent == batches) {
        return false;
      }
      for (int row = 0; row < BATCH_ROWS; row++) {
        vector.setSafe(row, (long) sent * BATCH_ROWS + row);
      }
      root.setRowCount(BATCH_ROWS);
      sent++;
      return true;
    }

    @Override
    public VectorSchemaRoot batch() {
      return root;
    }

    @Override
    public void close() {
      root.close();
    }
  }
}
