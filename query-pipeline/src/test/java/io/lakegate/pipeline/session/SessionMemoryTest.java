package io.lakegate.pipeline.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.pipeline.QueryPipeline;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SessionMemoryTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final String LARGE =
      "INSERT INTO t VALUES (1, 1, 'note')" + ", (1, 1, 'note number 1')".repeat(50_000);

  private final MemoryShares shares = new MemoryShares(512 << 20, 2);
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Semaphore finish = new Semaphore(0);
  private final List<String> running = new CopyOnWriteArrayList<>();

  @AfterEach
  void stop() {
    timer.shutdownNow();
    threads.shutdownNow();
  }

  @Test
  void oneUsersLargeInsertsTakeTurnsAndKeepNobodyElseWaiting() {
    List<Future<?>> inserts =
        Stream.<Future<?>>generate(() -> run("ana", LARGE, new Cancellation())).limit(24).toList();
    await().until(() -> !running.isEmpty());

    List<Future<?>> others =
        List.of(run("bob", LARGE, new Cancellation()), run("ana", "SELECT 1", new Cancellation()));

    await().until(() -> running.size() >= 3);
    assertThat(running).containsExactlyInAnyOrder("ana INSERT", "bob INSERT", "ana SELECT");
    finish.release(26);
    assertThat(inserts).allSatisfy(each -> assertThat(each).succeedsWithin(PATIENCE));
    assertThat(others).allSatisfy(each -> assertThat(each).succeedsWithin(PATIENCE));
  }

  @Test
  void theLongestTextsGoOneAtATimeAndLeaveRoomForAnInsert() {
    String longest = "SELECT '" + "x".repeat(12 << 20) + "'";
    Future<?> first = run("ana", longest, new Cancellation());
    await().until(() -> !running.isEmpty());

    List<Future<?>> all =
        List.of(
            first, run("bob", longest, new Cancellation()), run("cy", LARGE, new Cancellation()));

    await().until(() -> running.contains("cy INSERT"));
    assertThat(running).containsExactly("ana SELECT", "cy INSERT");
    finish.release(3);
    assertThat(all).allSatisfy(each -> assertThat(each).succeedsWithin(PATIENCE));
  }

  @Test
  void aStatementThatWaitsCanBeCancelled() {
    Future<?> first = run("ana", LARGE, new Cancellation());
    await().until(() -> !running.isEmpty());
    Cancellation cancellation = new Cancellation();
    Future<?> second = run("ana", LARGE, cancellation);

    cancellation.cancel("enough");

    assertThat(second).failsWithin(PATIENCE).withThrowableThat().withMessageContaining("enough");
    assertThat(first).isNotDone();
  }

  @Test
  void aClientThatPausesLosesItsTurnAndItsTree() {
    AtomicInteger parses = new AtomicInteger();
    SessionMemory session = new SessionMemory(shares, "ana", timer);
    ParsedStatement kept =
        session
            .parse(
                LARGE,
                sql -> {
                  parses.incrementAndGet();
                  return List.of(() -> sql);
                },
                new Cancellation())
            .get(0);
    finish.release();

    assertThat(run("ana", LARGE, new Cancellation())).succeedsWithin(PATIENCE);
    System.gc();

    assertThat(kept.weight()).isEqualTo(LARGE.length());
    assertThat(session.describe(kept, new Cancellation(), ParsedStatement::sql)).isEqualTo(LARGE);
    assertThat(parses).hasValue(2);
  }

  @Test
  void whatSessionsShareCountsOnceAndEndsWithTheLastOfThem() {
    SessionMemory one = new SessionMemory(shares, "ana", timer);
    SessionMemory two = new SessionMemory(shares, "ana", timer);
    one.keep(LARGE, 40 << 20);
    two.keep(LARGE, 40 << 20);

    one.close();
    assertThatThrownBy(() -> shares.keep("ana", this, 40 << 20)).hasMessageContaining("no room");
    two.close();
    assertThatCode(() -> shares.keep("ana", this, 40 << 20)).doesNotThrowAnyException();
  }

  @Test
  void openResultsAreCountedOverAllOfAUsersSessions() {
    QueryPipeline.Request query = request("SELECT 1");
    int opened = 0;
    while (catchThrowable(() -> new SessionMemory(shares, "ana", timer).open(query, 4 << 20))
        == null) {
      opened++;
    }

    assertThat(opened).isEqualTo(24);
    assertThatCode(() -> new SessionMemory(shares, "ana", timer).open(query, 100))
        .doesNotThrowAnyException();
    assertThatCode(() -> new SessionMemory(shares, "bob", timer).open(query, 4 << 20))
        .doesNotThrowAnyException();
  }

  private static QueryPipeline.Request request(String sql) {
    return new QueryPipeline.Request(() -> sql, List.of(), List.of(), null);
  }

  private Future<?> run(String user, String sql, Cancellation cancellation) {
    SessionMemory session = new SessionMemory(shares, user, timer);
    QueryPipeline.Request request = request(sql);
    return threads.submit(
        () ->
            session.execute(
                request,
                cancellation,
                () -> {
                  running.add(
                      user
                          + " "
                          + session
                              .analyze(request.statement(), ParsedStatement::sql)
                              .substring(0, 6));
                  finish.acquireUninterruptibly();
                  return true;
                }));
  }
}
