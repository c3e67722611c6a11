package io.lakegate.agent.store;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryEvent;
import java.time.Duration;
import java.time.Instant;

/** One scan of a table, with the start, duration, caller and fingerprint of its statement. */
public record RecordedRead(
    Instant at, Duration duration, Caller caller, String fingerprint, QueryEvent.Read read) {}
