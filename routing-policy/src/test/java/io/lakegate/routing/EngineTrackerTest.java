package io.lakegate.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.query.Shape;
import io.lakegate.api.scan.ScanPlan;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class EngineTrackerTest {
  private static final long GB = 1L << 30;

  /** One unit a second. */
  private static final Price WAREHOUSE =
      new Price(3600, 0, 0, Duration.ofSeconds(60), Duration.ofSeconds(10));

  private final Timings timings = new Timings();
  private Instant now = Instant.parse("2025-01-01T00:00:00Z");
  private final EngineTracker local = tracker("local", Speed.embedded(4, 8 * GB), Price.FREE);
  private final EngineTracker cluster = tracker("cluster", Speed.remote(32), WAREHOUSE);

  @Test
  void everyPartOfTheScanCounts() {
    double plain = millis(local, work(new ScanPlan.Size(10, 0, 0, GB, 0)));

    assertThat(millis(local, work(new ScanPlan.Size(1000, 0, 0, GB, 0)))).isGreaterThan(plain);
    assertThat(millis(local, work(new ScanPlan.Size(10, 50, 0, GB, 0)))).isGreaterThan(plain);
    assertThat(millis(local, work(new ScanPlan.Size(10, 0, 0, GB, GB))))
        .isGreaterThan(plain + 2_000);
    assertThat(millis(local, work(new ScanPlan.Size(1, 0, 0, 100, 100)))).isGreaterThan(25);
    assertThat(millis(cluster, work(new ScanPlan.Size(10, 0, 0, GB, GB))))
        .isEqualTo(millis(cluster, work(GB)));
  }

  @Test
  void learnsAFingerprintAndFollowsItsSize() {
    double first = millis(local, work(GB));
    run(local, work(GB), 10 * first, Ending.FINISHED);

    assertThat(millis(local, work(GB))).isCloseTo(10 * first, withinPercentage(5));
    assertThat(millis(local, work(2 * GB))).isCloseTo(20 * first, withinPercentage(10));
    assertThat(millis(local, work(GB / 1000))).isLessThan(50);
  }

  @Test
  void timesAreKeptOverARestartAndFailuresAreNot() {
    run(local, work(GB), 9000, Ending.FINISHED);
    run(local, work(GB), 100, Ending.EXHAUSTED);
    Work other = new Work("other", Shape.SCAN, work(GB).size());

    EngineTracker restarted =
        new EngineTracker(local.profile(), new Timings(timings.takeNews()), () -> now);

    assertThat(millis(restarted, work(GB))).isCloseTo(9000, withinPercentage(5));
    assertThat(millis(restarted, other)).isEqualTo(millis(local, other));
    assertThat(restarted.doubt(work(GB))).isNull();
    assertThat(timings.takeNews().runs()).isEmpty();
  }

  @Test
  void aTimeoutTeachesButAQuickCancelDoesNot() {
    double first = millis(local, work(GB));
    run(local, work(GB), 1, Ending.STOPPED);
    assertThat(millis(local, work(GB))).isEqualTo(first);

    run(local, work(GB), 60_000, Ending.STOPPED);
    assertThat(millis(local, work(GB))).isGreaterThan(50_000);
  }

  @Test
  void runningOutOfMemoryCountsUntilTheScanShrinksOrItIsForgotten() {
    run(local, work(GB), 100, Ending.EXHAUSTED);
    run(local, work(GB / 100), 10, Ending.FINISHED);

    assertThat(local.doubt(work(GB))).contains("out of memory");
    assertThat(local.doubt(work(GB / 10))).isNull();
    assertThat(cluster.doubt(work(GB))).isNull();

    for (int i = 0; i < Timings.RUNS_KEPT; i++) {
      run(cluster, work(GB), 1000, Ending.FINISHED);
    }
    assertThat(local.doubt(work(GB))).isNull();
  }

  @Test
  void loadDelaysLargeQueriesMoreThanSmallOnes() {
    double large = millis(local, work(GB));
    double small = millis(local, work(1000));
    local.admit(work(GB), "ana", 0, null, new Cancellation());

    assertThat(millis(local, work(GB))).isCloseTo(2 * large, withinPercentage(1));
    assertThat(millis(local, work(1000))).isLessThan(2 * small);
  }

  @Test
  void aWarehouseIsChargedForTheTimeThatItIsAwake() {
    assertThat(run(cluster, work(GB), 2000, Ending.FINISHED)).isEqualTo(60);
    now = now.plusSeconds(20);
    assertThat(run(cluster, work(GB), 2000, Ending.FINISHED)).isZero();
    now = now.plusSeconds(35);
    assertThat(run(cluster, work(GB), 2000, Ending.FINISHED)).isCloseTo(7, within(1e-9));
    now = now.plusSeconds(100);
    assertThat(cluster.estimate(work(GB), "ana", 0, null).cost()).isEqualTo(60);
    assertThat(cluster.estimate(work(GB), "ana", 0, now).cost())
        .as("awake for others")
        .isLessThan(3);
  }

  @Test
  void overlappingQueriesPayForAStretchOnce() {
    EngineTracker.Run slow = cluster.admit(work(GB), "ana", 0, null, new Cancellation());
    now = now.plusSeconds(100);
    double quick = run(cluster, work(GB), 1000, Ending.FINISHED);

    assertThat(quick + slow.end(200_000, Ending.FINISHED)).isCloseTo(210, within(1e-9));
  }

  @Test
  void theBaselineWakesAWarehouseOnce() {
    double first = cluster.chargeAsOnlyEngine(work(1000), now, null);

    assertThat(first + cluster.chargeAsOnlyEngine(work(1000), now.plusSeconds(5), null))
        .isEqualTo(60);
    assertThat(cluster.estimate(work(1000), "ana", 0, null).cost())
        .as("it never really woke")
        .isEqualTo(60);
  }

  @Test
  void bytesAreBilledFromAMinimum() {
    EngineTracker athena =
        tracker("athena", Speed.remote(32), new Price(0, 1024, GB, Duration.ZERO, Duration.ZERO));

    assertThat(athena.estimate(work(1), "ana", 0, null).cost()).isEqualTo(1);
    assertThat(athena.estimate(work(3 * GB), "ana", 0, null).cost()).isEqualTo(3);
  }

  @Test
  void theBreakerOpensAllowsOneTrialAndCloses() {
    for (int i = 0; i < CircuitBreaker.FAILURES; i++) {
      assertThat(cluster.doubt(work(GB))).isNull();
      assertThat(run(cluster, work(GB), 5, Ending.UNAVAILABLE)).isZero();
    }
    assertThat(cluster.doubt(work(GB))).contains("circuit breaker");

    now = now.plus(CircuitBreaker.PAUSE);
    assertThat(cluster.doubt(work(GB))).isNull();
    EngineTracker.Run trial = cluster.admit(work(GB), "ana", 0, null, new Cancellation());
    assertThat(cluster.doubt(work(GB))).contains("circuit breaker");
    trial.end(5, Ending.FINISHED);
    assertThat(cluster.doubt(work(GB))).isNull();
  }

  private EngineTracker tracker(String name, Speed speed, Price price) {
    return new EngineTracker(
        new EngineProfile(name, speed, price, Limits.DEFAULT), timings, () -> now);
  }

  private static double run(EngineTracker engine, Work work, double millis, Ending ending) {
    return engine.admit(work, "ana", 0, null, new Cancellation()).end(millis, ending);
  }

  private static double millis(EngineTracker engine, Work work) {
    return engine.estimate(work, "ana", 0, null).millis();
  }

  private static Work work(long bytes) {
    return work(new ScanPlan.Size(10, 0, 0, bytes, 0));
  }

  private static Work work(ScanPlan.Size size) {
    return new Work("f", Shape.SCAN, size);
  }
}
