package io.lakegate.sql;

import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An analyzed statement.
 *
 * @param facts for {@code EXPLAIN ROUTE}, those of the explained statement; for {@code SHOW}, of
 *     kind {@code SESSION} with no columns, since the session names those
 * @param filterMayFail whether an error could come from a row filter, and quote a hidden row
 * @param explanation null unless the statement stands after {@code EXPLAIN}. All else is as without
 *     that word, so no guard needs to know of it
 */
public record Analysis(
    Statement statement,
    QueryFacts facts,
    List<DataType> parameterTypes,
    boolean filterMayFail,
    @Nullable Explanation explanation) {
  public Analysis(
      Statement statement, QueryFacts facts, List<DataType> parameterTypes, boolean filterMayFail) {
    this(statement, facts, parameterTypes, filterMayFail, null);
  }

  /** Whether the statement is only explained, and not carried out. */
  public boolean isDry() {
    return statement instanceof Statement.ExplainRoute
        || (explanation != null && !explanation.options().analyze());
  }
}
