package io.lakegate.agent.store;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryEvent;
import java.time.Instant;

/** One scan of a table, with the start, caller and fingerprint of its statement. */
public record RecordedRead(Instant at, Caller caller, String fingerprint, QueryEvent.Read read) {}
