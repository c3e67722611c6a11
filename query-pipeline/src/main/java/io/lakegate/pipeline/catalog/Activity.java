package io.lakegate.pipeline.catalog;

import io.lakegate.api.session.Backend;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one PostgreSQL session is doing, for {@code pg_stat_activity}.
 *
 * @param own whether it is the session that asks
 * @param state in PostgreSQL's words
 * @param query the running statement, or else the last
 */
public record Activity(
    Backend backend,
    boolean own,
    String database,
    String application,
    Instant connected,
    String state,
    Instant stateChanged,
    String query,
    @Nullable Instant queryStarted) {}
