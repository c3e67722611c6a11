package io.lakegate.sql;

import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.type.DataType;
import java.util.List;

/**
 * An analyzed statement.
 *
 * @param facts for {@code EXPLAIN ROUTE}, those of the explained statement; for {@code SHOW}, of
 *     kind {@code SESSION} with no columns, since the session names those
 * @param filterMayFail whether an error could come from a row filter, and quote a hidden row
 */
public record Analysis(
    Statement statement, QueryFacts facts, List<DataType> parameterTypes, boolean filterMayFail) {}
