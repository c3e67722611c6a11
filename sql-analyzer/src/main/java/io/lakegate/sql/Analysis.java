package io.lakegate.sql;

import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.type.DataType;
import java.util.List;

/**
 * An analyzed statement.
 *
 * @param facts for {@code EXPLAIN ROUTE}, those of the explained statement; for {@code SHOW}, of
 *     kind {@code SESSION} with no columns, since the session names those
 */
public record Analysis(Statement statement, QueryFacts facts, List<DataType> parameterTypes) {}
