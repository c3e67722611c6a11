package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.micros;
import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.guard.AuditEntry;
import io.lakegate.guard.approval.Approval;
import io.lakegate.guard.approval.Approval.Status;
import io.lakegate.guard.approval.ApprovalStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The approvals. Every change of status is one conditional update, so only one caller makes it. */
public final class StoredApprovals implements ApprovalStore {
  private static final int MAX_PENDING_PER_USER = 100;
  private static final int MAX_CLOSED = 10_000;
  private static final String SCRUB =
      """
      UPDATE approvals SET sql_text = kept_sql, kept_sql = NULL, parameters_json = '[]', digest = ''
      WHERE kept_sql IS NOT NULL AND (status IN ('used', 'denied') OR expires_at <= ?)
      """;

  private final StateDatabase database;
  private final InstantSource clock;

  StoredApprovals(StateDatabase database, InstantSource clock) {
    this.database = database;
    this.clock = clock;
  }

  @Override
  public Claim claim(Approval.Request request, Terms terms) {
    String user = request.caller().user();
    return database.write(
        transaction -> {
          StateDatabase.lock(transaction, "approvals of " + user);
          Instant now = clock.instant();
          Optional<Approval> open =
              transaction
                  .select(
                      """
                      SELECT * FROM approvals WHERE user_name = ? AND expires_at > ? AND digest = ?
                      AND status IN ('granted', 'pending')
                      """,
                      user,
                      micros(now),
                      terms.digest())
                  .map((row, context) -> approval(row, now))
                  .findFirst();
          if (open.isPresent() && open.get().status() == Status.PENDING) {
            return new Claim(open.get(), false);
          }
          boolean used = open.isPresent() && use(transaction, open.get().id(), now);
          String id = used ? open.get().id() : insert(transaction, request, terms, now);
          return new Claim(find(transaction, id, now).orElseThrow(), !used);
        });
  }

  /** False if an approver has just taken the grant back. */
  private static boolean use(Handle transaction, String id, Instant now) {
    String sql = "UPDATE approvals SET status = 'used' WHERE id = ? AND status = 'granted'";
    boolean used = transaction.execute(sql, id) == 1;
    transaction.execute(SCRUB + "AND id = ?", micros(now), id);
    return used;
  }

  private static String insert(
      Handle transaction, Approval.Request request, Terms terms, Instant now) {
    int pending =
        transaction
            .select(
                "SELECT count(*) FROM approvals WHERE user_name = ? AND expires_at > ? AND status = 'pending'",
                request.caller().user(),
                micros(now))
            .mapTo(int.class)
            .one();
    if (pending >= MAX_PENDING_PER_USER) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED,
              "this statement needs approval, and " + pending + " of yours already wait for it")
          .withHint("Send it again once some of those have been decided or have expired.");
    }
    String id = UUID.randomUUID().toString();
    transaction.execute(
        """
        INSERT INTO approvals
        VALUES (?, ?, ?, 'pending', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, '', ?)
        """,
        StateDatabase.reserve(transaction, "approvals", 1),
        id,
        terms.digest(),
        request.caller().user(),
        request.caller().endpoint(),
        request.caller().protocol(),
        request.caller().application(),
        request.queryId(),
        request.sql(),
        StoredJson.write(request.parameters()),
        StoredJson.write(request.tables()),
        request.reason(),
        request.estimatedBytes(),
        request.estimatedCost(),
        micros(now),
        micros(terms.lifetime()),
        micros(now.plus(terms.lifetime())),
        terms.keptSql());
    return id;
  }

  @Override
  public Optional<Approval> decide(String id, Status decision, String approver, String comment) {
    boolean grant = decision == Status.GRANTED;
    String sql =
        "UPDATE approvals SET decided_by = ?, decided_at = ?, remark = ?, status = ?,"
            + " expires_at = ? + lifetime WHERE id = ? AND expires_at > ? AND status IN "
            + (grant ? "('pending')" : "('pending', 'granted')");
    return database.write(
        transaction -> {
          Instant now = clock.instant();
          long at = micros(now);
          if (transaction.execute(sql, approver, at, comment, decision.label(), at, id, at) == 0) {
            return Optional.empty();
          }
          transaction.execute(SCRUB + "AND id = ?", at, id);
          Approval decided = find(transaction, id, now).orElseThrow();
          AuditTrail.addWithin(transaction, auditOf(decided));
          return Optional.of(decided);
        });
  }

  /** The statement's text is in the {@code HELD} entry with the same ids. */
  private static AuditEntry auditOf(Approval decided) {
    return new AuditEntry(
        requireNonNull(decided.decidedAt()),
        decided.status() == Status.GRANTED ? AuditEntry.Verdict.GRANTED : AuditEntry.Verdict.DENIED,
        decided.request().caller(),
        decided.request().queryId(),
        "",
        String.join(", ", decided.request().tables()),
        null,
        decided.comment(),
        decided.id(),
        decided.decidedBy());
  }

  @Override
  public Optional<Approval> find(String id) {
    return database.read(handle -> find(handle, id, clock.instant()));
  }

  private static Optional<Approval> find(Handle handle, String id, Instant now) {
    return handle
        .select("SELECT * FROM approvals WHERE id = ?", id)
        .map((row, context) -> approval(row, now))
        .findOne();
  }

  @Override
  public boolean isPending(String id) {
    String sql = "SELECT 1 FROM approvals WHERE id = ? AND status = 'pending' AND expires_at > ?";
    return database.read(
        handle ->
            handle.select(sql, id, micros(clock.instant())).mapTo(int.class).findOne().isPresent());
  }

  public Stream<Approval> newestFirst() {
    Instant now = clock.instant();
    return database.newestFirst("approvals", (row, context) -> approval(row, now));
  }

  /** Approvals whose row numbers are below a bound, newest first, with those numbers. */
  public List<Map.Entry<Long, Approval>> page(
      @Nullable Status status, @Nullable String user, long below, int limit) {
    Instant now = clock.instant();
    Selection selection = new Selection("approvals").whereEqual("user_name", user);
    if (status == Status.EXPIRED) {
      selection.where("status IN ('pending', 'granted') AND expires_at <= ?", micros(now));
    } else if (status != null) {
      selection.whereEqual("status", status.label());
      if (lapses(status)) {
        selection.where("expires_at > ?", micros(now));
      }
    }
    return database.read(
        handle -> selection.page(handle, below, limit, (row, context) -> approval(row, now)));
  }

  void trim(AuditRetention retention) {
    Instant now = clock.instant();
    database.useHandle(handle -> handle.execute(SCRUB, micros(now)));
    database.useHandle(
        handle ->
            handle.execute(
                "DELETE FROM approvals WHERE expires_at <= ? AND (requested_at < ? OR seq <= ?)",
                micros(now),
                micros(now.minus(retention.age())),
                StateDatabase.lastSeq(handle, "approvals") - MAX_CLOSED));
  }

  private static boolean lapses(Status status) {
    return status == Status.PENDING || status == Status.GRANTED;
  }

  private static Approval approval(ResultSet row, Instant now) throws SQLException {
    Status status = StoredForms.labelled(Status.class, row.getString("status"));
    Instant expiresAt = StoredForms.instant(row, "expires_at");
    return new Approval(
        row.getString("id"),
        lapses(status) && !now.isBefore(expiresAt) ? Status.EXPIRED : status,
        new Approval.Request(
            StoredForms.caller(row),
            row.getString("query_id"),
            row.getString("sql_text"),
            StoredJson.readNames(row.getString("parameters_json")),
            StoredJson.readNames(row.getString("tables_json")),
            row.getString("reason"),
            row.getLong("estimated_bytes"),
            row.getObject("estimated_cost") == null ? null : row.getDouble("estimated_cost")),
        StoredForms.instant(row, "requested_at"),
        expiresAt,
        row.getString("decided_by"),
        row.getObject("decided_at") == null ? null : StoredForms.instant(row, "decided_at"),
        row.getString("remark"));
  }
}
