package io.lakegate.guard;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.table.TableName;

/** Lets through reads, and the settings and transaction control that drivers send on their own. */
final class ReadOnlyGuard {
  private ReadOnlyGuard() {}

  static Verdict judge(Caller caller, QueryFacts facts) {
    // Either sign is enough, so that a write nested in a read cannot pass as a read.
    if (!facts.kind().writes() && facts.written().isEmpty()) {
      return Verdict.ALLOW;
    }
    String target =
        facts.written().isEmpty()
            ? "the lake"
            : facts.written().stream().map(TableName::toString).collect(joining(", "));
    return new Verdict.Deny(
        ErrorCode.READ_ONLY,
        "endpoint \"%s\" is read-only for user \"%s\", and this statement would change %s"
            .formatted(caller.endpoint(), caller.user(), target),
        "Writing takes an endpoint and a user that have no read-only guard.");
  }
}
