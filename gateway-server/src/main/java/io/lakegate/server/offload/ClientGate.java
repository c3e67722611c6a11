package io.lakegate.server.offload;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.pipeline.endpoint.Gate;
import io.lakegate.pipeline.endpoint.PassThrough;
import io.lakegate.server.state.StoredOffloads;
import io.lakegate.server.state.StoredOffloads.Outcome;
import io.lakegate.server.state.StoredOffloads.Proof;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import io.lakegate.sql.TrinoCommand;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets the gateway answer a client's query only if its kind has matched the cluster, and the user
 * may read all of it there. It is asked on a worker, and read once that has given a last page.
 */
final class ClientGate implements Gate {
  /** The system tables that tell nothing about the lake but what the reader has sent. */
  private static final Set<String> REPORTS =
      Set.of("offload_checks", "offload_savings", "queries", "engines", "approvals");

  static final String TOO_SLOW = "our catalog or state database is too slow";

  private final Visit visit;
  private final boolean onSession;
  private final Proofs proofs;
  private final Clearances clearances;
  private final Savings savings;

  private volatile boolean open;
  private volatile boolean givenUp;
  private volatile List<Proof> trusted = List.of();
  private volatile @Nullable QueryFacts facts;
  private volatile @Nullable Candidate candidate;
  private volatile @Nullable String reason;
  private volatile @Nullable QueryEvent event;

  /** A query that the cluster answers, though we could. */
  record Candidate(Kind kind, boolean proven, boolean sample) {}

  /**
   * @param onSession whether the statement only changes what the client holds
   */
  ClientGate(
      Visit visit, boolean onSession, Proofs proofs, Clearances clearances, Savings savings) {
    this.visit = visit;
    this.onSession = onSession;
    this.proofs = proofs;
    this.clearances = clearances;
    this.savings = savings;
  }

  @Override
  public Instant now(Instant start) {
    return start;
  }

  @Override
  public List<TableScan> admit(Analysis analysis, GuardedLake lake) {
    List<TableScan> scans = analysis.facts().scans();
    boolean isReport =
        (analysis.statement() instanceof Statement.Query
                || analysis.statement() instanceof Statement.CatalogQuery)
            && (!scans.isEmpty() || visit.isGuarded())
            && scans.stream().map(scan -> scan.table().name()).allMatch(ClientGate::isReport);
    if (!isReport && !(onSession && changesOnlyHeaders(analysis.statement()))) {
      facts = analysis.facts();
      try {
        judge(analysis, lake);
      } catch (GatewayException declined) {
        reason = declined.getMessage();
        throw visit.isGuarded() && declined.code() == ErrorCode.FEATURE_NOT_SUPPORTED
            ? neverPassedThrough(declined.getMessage())
            : declined;
      }
    }
    synchronized (this) {
      if (givenUp) {
        throw Kind.declined(TOO_SLOW);
      }
      open = true;
    }
    return scans;
  }

  /** Shuts the gate for good, unless it is open already. */
  synchronized boolean giveUp() {
    givenUp = !open;
    return givenUp;
  }

  private static boolean changesOnlyHeaders(Statement statement) {
    return statement instanceof TrinoCommand.Prepare
        || statement instanceof Statement.Deallocate
        || statement instanceof TrinoCommand.SetProperty;
  }

  private static boolean isReport(TableName table) {
    return table.schema().equals(TableName.SYSTEM_SCHEMA) && REPORTS.contains(table.name());
  }

  static GatewayException neverPassedThrough(String why) {
    return new GatewayException(
            ErrorCode.INSUFFICIENT_PRIVILEGE,
            "only the cluster can run this statement, and a user with guards is never passed through: "
                + why)
        .withHint("Connect to an endpoint without pass-through.");
  }

  private void judge(Analysis analysis, GuardedLake lake) {
    if (visit.mode() == PassThrough.Offload.OFF && !visit.isGuarded()) {
      throw Kind.declined("offload is off");
    }
    Kind kind = visit.kind(analysis, lake);
    Proofs.Standing standing = proofs.of(kind);
    if (standing.differed()) {
      throw Kind.declined("an answer of this kind has differed from Trino's");
    } else if (visit.isGuarded()) {
      // No answer of the cluster's is this user's, so there is nothing to compare.
      requireRights(kind, kind.needs());
      return;
    } else if (standing.proofs().isEmpty()) {
      candidate = new Candidate(kind, false, false);
      throw Kind.declined("no answer of this kind has matched Trino's yet");
    }
    Proof proof = standing.proofs().get(0);
    if (visit.mode() == PassThrough.Offload.SHADOW) {
      candidate = new Candidate(kind, true, proofs.isSample(kind, proof));
      throw Kind.declined("offload is in shadow mode");
    }
    requireRights(kind, proof.needs());
    if (proofs.isSample(kind, proof)) {
      candidate = new Candidate(kind, true, true);
      throw Kind.declined("it is a sample, to be compared");
    }
    trusted = standing.proofs();
  }

  private void requireRights(Kind kind, List<StoredOffloads.Need> needs) {
    if (!clearances.allow(visit.asker(), needs, kind.viewDigest())) {
      throw Kind.declined("Trino has not confirmed that the user may read all of it unchanged");
    }
  }

  @Override
  public boolean trusts(String engine) {
    return trusted.stream().anyMatch(proof -> proof.engine().equals(engine));
  }

  @Override
  public boolean isUnrecorded(boolean failedAtOnce) {
    return givenUp || (failedAtOnce && !visit.isGuarded());
  }

  @Override
  public void ended(QueryEvent last) {
    event = last;
    if (last.status() == QueryEvent.Status.OK && !trusted.isEmpty()) {
      savings.add(
          visit.endpoint().name(),
          Outcome.OFFLOADED,
          trusted.get(0).costs().onEngine(last.duration().toNanos() / 1e6, last.cost()));
    }
  }

  /** Whether what the session gives may reach the client. */
  boolean isOpen() {
    return open;
  }

  boolean wasGivenUp() {
    return givenUp;
  }

  /** By an admin, or by the time limit. */
  boolean wasCancelled() {
    QueryEvent last = event;
    return last != null && last.status() == QueryEvent.Status.CANCELLED;
  }

  @Nullable QueryFacts facts() {
    return facts;
  }

  @Nullable Candidate candidate() {
    return candidate;
  }

  /** Why the gateway gave no answer. It quotes no constant that must not be stored. */
  String reason() {
    String own = reason;
    return givenUp ? TOO_SLOW : own == null ? failure(event, false) : own;
  }

  /**
   * @param inFull false for the history's routes, whose readers must see no stored value or name
   */
  static String failure(@Nullable QueryEvent event, boolean inFull) {
    if (event == null || event.error() == null) {
      return "the gateway does not take it";
    }
    String message = event.trace().error();
    return message != null && (inFull || event.error() == ErrorCode.FEATURE_NOT_SUPPORTED)
        ? message
        : event.error().name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
