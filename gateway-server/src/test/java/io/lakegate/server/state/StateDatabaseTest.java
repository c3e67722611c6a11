package io.lakegate.server.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.RecordedRead;
import io.lakegate.agent.store.WorkloadLog.Activity;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.query.QueryEvent.Status;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.api.query.Shape;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableName;
import io.lakegate.routing.Ending;
import io.lakegate.routing.EngineProfile;
import io.lakegate.routing.EngineTracker;
import io.lakegate.routing.Limits;
import io.lakegate.routing.Price;
import io.lakegate.routing.Speed;
import io.lakegate.routing.Work;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateDatabaseTest {
  private static final Instant NOW = Instant.parse("2026-03-01T12:00:00.123456Z");
  private static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);
  private static final TableName ORDERS = new TableName("lake", "shop", "orders");

  private Path file;
  private StateDatabase database;
  private QueryHistory history;
  private StoredWorkload workload;

  StateDatabase connect(Path sqliteFile) {
    StateDatabase opened = StateDatabase.openSqlite(sqliteFile);
    assertThat(sqliteFile).exists();
    return opened;
  }

  @BeforeEach
  void open(@TempDir Path folder) {
    file = folder.resolve("state ?#%.db");
    database = connect(file);
    history = new QueryHistory(database, new Retention(Duration.ofDays(1), 5000), CLOCK);
    workload = new StoredWorkload(database);
  }

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void theRoutersTimingsComeBack() {
    EngineProfile profile = new EngineProfile("local", Speed.remote(1), Price.FREE, Limits.DEFAULT);
    Work seen = new Work("seen", Shape.SCAN, ScanPlan.Size.EMPTY);
    StoredTimings stored = new StoredTimings(database, CLOCK);
    EngineTracker before = new EngineTracker(profile, stored.timings(), CLOCK);
    for (double millis : List.of(7000.0, 9000.0)) {
      before.admitAtOnce(seen, null).end(millis, Ending.FINISHED);
      stored.save();
    }

    EngineTracker after =
        new EngineTracker(profile, new StoredTimings(database, CLOCK).timings(), CLOCK);

    assertThat(after.millisAlone(seen)).isEqualTo(before.millisAlone(seen)).isGreaterThan(7000);
    Work alike = new Work("alike", Shape.SCAN, ScanPlan.Size.EMPTY);
    assertThat(after.millisAlone(alike)).isEqualTo(before.millisAlone(alike)).isGreaterThan(200);
  }

  @Test
  void everyKindOfFilterAndValueComesBackEqual() {
    List<Object> values =
        List.of(
            Long.MIN_VALUE,
            "a:\"b\"\0é",
            true,
            new BigDecimal("-0.050"),
            0.1f,
            Double.NEGATIVE_INFINITY,
            LocalDate.of(-44, 3, 15),
            LocalTime.NOON,
            LocalDateTime.of(1969, 12, 31, 23, 59, 59, 1000),
            NOW,
            new UUID(1, -1),
            ByteBuffer.wrap(new byte[] {9, 0, -1}, 1, 2));
    List<ScanFilter> terms = new ArrayList<>();
    for (Operator operator : Operator.values()) {
      terms.add(new ScanFilter.Compare(1, operator, 7L));
    }
    terms.add(new ScanFilter.In(2, values));
    terms.add(new ScanFilter.StartsWith(3, "ab"));
    terms.add(new ScanFilter.Or(List.of(new ScanFilter.IsNull(4), new ScanFilter.NotNull(5))));
    terms.add(ScanFilter.NONE);
    QueryEvent event = event("ana", NOW, Status.OK, new ScanFilter.And(terms));

    history.append(List.of(event));

    assertThat(workload.newestReads("t1", NOW, 10))
        .containsExactly(
            new RecordedRead(NOW, event.duration(), event.caller(), "f", event.reads().get(0)));
  }

  @Test
  void theStoredFormIsFixed() {
    ScanFilter filter =
        new ScanFilter.And(
            List.of(new ScanFilter.Compare(2, Operator.EQ, 42L), new ScanFilter.IsNull(5)));

    assertThat(StoredJson.write(filter).replace('"', '\''))
        .isEqualTo(
            "{'op':'and','terms':[{'op':'eq','field':2,'value':'long:42'},"
                + "{'op':'is-null','field':5}]}");
  }

  @Test
  void onlySuccessesAreEvidenceAndEachUserHasALimit() {
    history.append(List.of(ok("bob", NOW), event("bob", NOW, Status.FAILED, ScanFilter.ALL)));
    history.append(Collections.nCopies(5, ok("bot", NOW)));

    assertThat(workload.newestReads("t1", NOW, 2))
        .extracting(read -> read.caller().user())
        .containsExactlyInAnyOrder("bob", "bot", "bot");
    assertThat(workload.newestReads("t1", NOW.plusMillis(1), 2)).isEmpty();
    assertThat(workload.activityAfter(1)).containsExactly(new Activity(ORDERS, "t1", 5, 6));
    assertThat(workload.activityAfter(6)).isEmpty();
  }

  @Test
  void retentionLimitsAgeAndCountAndPositionsAreNotReused() {
    history.append(List.of(ok("old", NOW.minus(Duration.ofHours(25)))));
    assertThat(history.newestFirst()).isEmpty();

    history.append(IntStream.range(0, 5003).mapToObj(i -> ok("u" + i, NOW)).toList());

    assertThat(history.newestFirst().map(entry -> entry.caller().user()))
        .hasSize(5000)
        .startsWith("u5002")
        .endsWith("u3");
    assertThat(workload.activityAfter(0))
        .extracting(Activity::reads, Activity::lastPosition)
        .containsExactly(tuple(5000L, 5004L));
  }

  @Test
  void maintenanceEventsSurviveAReopening() {
    MaintenanceEvent failed = maintenance(MaintenanceEvent.Status.FAILED, null, null);
    MaintenanceEvent done =
        maintenance(MaintenanceEvent.Status.SUCCEEDED, new Figures(1, 2, 3), Long.MAX_VALUE);
    List.of(failed, done).forEach(new StoredMaintenanceLog(database)::append);

    database.close();
    database = connect(file);

    assertThat(new StoredMaintenanceLog(database).newest("t1", 5)).containsExactly(done, failed);
  }

  @Test
  void aFullQueueDropsAndCounts() {
    EventQueue queue = new EventQueue(2, history::append, CLOCK);
    Stream.of("a", "b", "c").forEach(user -> queue.offer(ok(user, NOW)));

    queue.flush();

    assertThat(history.newestFirst()).hasSize(2);
    assertThat(queue.dropped()).isEqualTo(1);
  }

  @Test
  void aFailingDatabaseCostsOnlyTheEvents() {
    EventQueue queue = new EventQueue(2, history::append, CLOCK);
    queue.offer(ok("ana", NOW));
    database.close();

    queue.flush();

    assertThat(queue.dropped()).isEqualTo(1);
  }

  private static QueryEvent ok(String user, Instant at) {
    return event(user, at, Status.OK, ScanFilter.ALL);
  }

  private static QueryEvent event(String user, Instant at, Status status, ScanFilter filter) {
    QueryEvent.Read read =
        new QueryEvent.Read(
            ORDERS, "t1", filter, Set.of(1, 2), Set.of(2), Set.of(), Set.of(1), 3, 4);
    Caller caller = new Caller(user, "lakegate", "postgres", "psql");
    return new QueryEvent(
        "id",
        at,
        caller,
        "SELECT",
        "f",
        Shape.SCAN,
        null,
        null,
        status,
        null,
        1,
        Duration.ZERO,
        0,
        0,
        List.of(read),
        new QueryEvent.Fetched(5, 6),
        QueryTrace.NONE);
  }

  private static MaintenanceEvent maintenance(
      MaintenanceEvent.Status status, Figures after, Long snapshot) {
    return new MaintenanceEvent(
        "id",
        NOW,
        Duration.ofMillis(1500),
        ORDERS,
        "t1",
        MaintenanceEvent.Trigger.ADAPTIVE,
        MaintenanceEvent.Operation.SORT,
        status,
        List.of("a,b", "c"),
        "why",
        new Figures(4, 5, 3),
        after,
        snapshot);
  }
}
