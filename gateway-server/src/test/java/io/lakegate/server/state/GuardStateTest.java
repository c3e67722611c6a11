package io.lakegate.server.state;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.query.Caller;
import io.lakegate.guard.AuditEntry;
import io.lakegate.guard.AuditEntry.Verdict;
import io.lakegate.guard.Quota;
import io.lakegate.guard.Quota.Measure;
import io.lakegate.guard.QuotaStore;
import io.lakegate.guard.approval.Approval;
import io.lakegate.guard.approval.Approval.Status;
import io.lakegate.guard.approval.ApprovalStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Quotas, approvals and the audit trail, under a clock that the tests move. */
class GuardStateTest {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Caller BOB = new Caller("bob", "agents", "postgres", "zero\0byte");
  private static final Approval.Request REQUEST =
      new Approval.Request(BOB, "q", "DROP TABLE t", List.of("'a'"), List.of("t"), "why", 7, null);

  private volatile Instant now = Instant.parse("2026-03-01T12:00:00Z");
  private final InstantSource clock = () -> now;
  private Path file;
  private StateDatabase database;

  StateDatabase connect(Path sqliteFile) {
    return StateDatabase.openSqlite(sqliteFile);
  }

  @BeforeEach
  void open(@TempDir Path folder) {
    file = folder.resolve("state.db");
    database = connect(file);
  }

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void aBudgetRollsAndSurvivesAReopening() {
    Quota quota = new Quota(Measure.BYTES, 100, HOUR, true);
    assertThat(quotas().take(charge(BOB, quota, 60))).isEmpty();
    pass(Duration.ofMinutes(30));
    assertThat(quotas().take(charge(BOB, quota, 40))).isEmpty();
    database.close();
    database = connect(file);

    QuotaStore.Shortfall shortfall = quotas().take(charge(BOB, quota, 50)).orElseThrow();
    assertThat(shortfall.used()).isEqualTo(100);
    assertThat(shortfall.retryAfter()).isBetween(Duration.ofMinutes(30), Duration.ofMinutes(31));
    assertThat(quotas().check(charge(BOB, quota, 101)).orElseThrow().retryAfter()).isNull();

    pass(shortfall.retryAfter());
    quotas().trim();
    assertThat(quotas().take(charge(BOB, quota, 61))).isPresent();
    QuotaStore.Charge fitting = charge(BOB, quota, 60);
    assertThat(quotas().take(fitting)).isEmpty();
    quotas().correct(fitting, 10, 0);
    assertThat(quotas().take(charge(BOB, quota, 50))).isEmpty();
  }

  @Test
  void onlyAUsersOwnQuotaSpansEndpoints() {
    Caller elsewhere = new Caller("bob", "other", "postgres", "");
    Quota ofEndpoint = new Quota(Measure.BYTES, 100, HOUR, true);
    quotas().take(charge(BOB, ofEndpoint, 100));

    assertThat(quotas().check(charge(elsewhere, ofEndpoint, 1))).isEmpty();
    assertThat(quotas().check(charge(elsewhere, new Quota(Measure.BYTES, 100, HOUR, false), 1)))
        .isPresent();
  }

  @Test
  void racingStatementsCannotOverdrawAQuota() throws Exception {
    QuotaStore.Charge one = charge(BOB, new Quota(Measure.STATEMENTS, 5, HOUR, false), 0);

    assertThat(race(() -> quotas().take(one).isEmpty())).filteredOn(taken -> taken).hasSize(5);
  }

  @Test
  void ofRacingStatementsOneUsesTheGrantAndTheOthersShareANewRequest() throws Exception {
    String id = claim("d").id();
    approvals().decide(id, Status.GRANTED, "amy", "");

    List<Approval> claims = race(() -> claim("d"));

    assertThat(claims).filteredOn(each -> each.status() == Status.USED).hasSize(1);
    assertThat(claims.stream().map(Approval::id).distinct()).hasSize(2).contains(id);
  }

  @Test
  void aRequestAndThenItsGrantEachExpire() {
    String lapsing = claim("a").id();
    String granted = claim("b").id();
    pass(Duration.ofMinutes(59));
    assertThat(approvals().decide(granted, Status.GRANTED, "amy", "")).isPresent();
    pass(Duration.ofMinutes(1));

    assertThat(approvals().decide(lapsing, Status.GRANTED, "amy", "")).isEmpty();
    assertThat(approvals().page(Status.GRANTED, "bob", Long.MAX_VALUE, 9)).hasSize(1);
    pass(Duration.ofMinutes(59));
    assertThat(claim("b").status()).isEqualTo(Status.PENDING);
    assertThat(approvals().page(Status.EXPIRED, null, Long.MAX_VALUE, 9)).hasSize(2);

    approvals().trim(new AuditRetention(Duration.ofMinutes(1), 1));
    assertThat(approvals().newestFirst().map(Approval::status)).containsExactly(Status.PENDING);
  }

  @Test
  void sensitiveTextStaysOnlyWhileARequestIsOpen() {
    approvals().decide(claim("denied").id(), Status.DENIED, "amy", "");
    approvals().decide(claim("used").id(), Status.GRANTED, "amy", "");
    assertThat(claim("used").request().parameters()).isEmpty();
    assertThat(claim("lapsing").request()).extracting("sql").isEqualTo(REQUEST.sql());
    pass(HOUR);
    approvals().trim(AuditRetention.DEFAULT);

    assertThat(approvals().newestFirst().map(approval -> approval.request().sql()))
        .containsExactly("blanked", "blanked", "blanked");
  }

  @Test
  void oneUserCannotFloodTheApprovers() {
    for (int i = 0; i < 100; i++) {
      claim("d" + i);
    }
    assertThatThrownBy(() -> claim("more")).hasMessageContaining("100 of yours already wait");
  }

  @Test
  void readsShareACommitAndCannotPushOutRefusals() {
    AuditTrail trail = new AuditTrail(database, clock, 1_000_000);
    trail.addNow(entry(Verdict.REFUSED));
    Collections.nCopies(5, entry(Verdict.ALLOWED)).forEach(trail::add);
    assertThat(stored()).containsExactly(Verdict.REFUSED);

    trail.flush();
    trail.trim(new AuditRetention(HOUR, 2));
    assertThat(stored()).containsExactly(Verdict.ALLOWED, Verdict.ALLOWED, Verdict.REFUSED);
    pass(HOUR.plusSeconds(1));
    trail.trim(new AuditRetention(HOUR, 2));
    assertThat(stored()).isEmpty();
  }

  @Test
  void theTrailDropsOnlyInAnOutageAndThenSaysSo() {
    AuditTrail trail = new AuditTrail(database, clock, 1);
    Collections.nCopies(3, entry(Verdict.ALLOWED)).forEach(trail::add);
    assertThat(trail.newestFirst()).hasSize(3);

    database.write(handle -> handle.execute("ALTER TABLE audit RENAME TO away"));
    Collections.nCopies(3, entry(Verdict.REFUSED)).forEach(trail::addNow);
    database.write(handle -> handle.execute("ALTER TABLE away RENAME TO audit"));

    assertThat(trail.newestFirst().limit(2).map(entry -> entry.verdict() + " " + entry.reason()))
        .containsExactly("LOST 2 entries were lost while the state database was down", "REFUSED ");
  }

  private List<Verdict> stored() {
    return new AuditTrail(database, clock, 1).newestFirst().map(AuditEntry::verdict).toList();
  }

  private AuditEntry entry(Verdict verdict) {
    return new AuditEntry(now, verdict, BOB, "q", "SELECT", "", null, "", null, null);
  }

  private void pass(Duration time) {
    now = now.plus(time);
  }

  private QuotaUse quotas() {
    return new QuotaUse(database, clock);
  }

  private QuotaStore.Charge charge(Caller caller, Quota quota, long bytes) {
    return new QuotaStore.Charge(caller, Set.of(quota), now, bytes, 0);
  }

  private StoredApprovals approvals() {
    return new StoredApprovals(database, clock);
  }

  private Approval claim(String digest) {
    return approvals().claim(REQUEST, new ApprovalStore.Terms(digest, HOUR, "blanked")).approval();
  }

  private static <T> List<T> race(Callable<T> task) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> each : threads.invokeAll(Collections.nCopies(16, task), 60, SECONDS)) {
        results.add(each.get(1, SECONDS));
      }
      return results;
    } finally {
      threads.shutdownNow();
    }
  }
}
