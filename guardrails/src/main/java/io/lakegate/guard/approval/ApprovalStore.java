package io.lakegate.guard.approval;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The approvals. Of callers who race for a change of status, only one makes it. Thread-safe. */
public interface ApprovalStore {
  /** An approval that is {@code USED}, by this caller alone, or else {@code PENDING}. */
  record Claim(Approval approval, boolean isNew) {}

  /**
   * How a request is matched and kept.
   *
   * @param digest equal only for statements that one approval may stand for
   * @param keptSql replaces the SQL and its parameters once the request is closed; null keeps them
   */
  record Terms(String digest, Duration lifetime, @Nullable String keptSql) {}

  /** Uses up the grant for a statement; failing that, finds or makes its pending request. */
  Claim claim(Approval.Request request, Terms terms);

  /**
   * Grants a pending request, or denies one that is pending or granted, and audits that.
   *
   * @return empty if the request is in no such state
   */
  Optional<Approval> decide(String id, Approval.Status decision, String approver, String comment);

  Optional<Approval> find(String id);

  /** Cheap enough to ask several times a second, however long the statement is. */
  boolean isPending(String id);
}
