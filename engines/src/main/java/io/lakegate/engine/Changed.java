package io.lakegate.engine;

import io.lakegate.api.engine.RowCounts;
import io.lakegate.api.result.ResultStream;
import org.jspecify.annotations.Nullable;

/**
 * What a change of rows gave.
 *
 * @param returned the rows of {@code RETURNING}, all computed; the receiver closes them
 */
public record Changed(RowCounts counts, @Nullable ResultStream returned) {}
