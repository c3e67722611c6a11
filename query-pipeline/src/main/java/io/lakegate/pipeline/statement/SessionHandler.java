package io.lakegate.pipeline.statement;

import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.type.Column;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.Optional;

/** Settings, transactions and the like, which the session runs in its own dialect's way. */
record SessionHandler(Statement.SessionCommand command) implements StatementHandler {
  @Override
  public Reach reach() {
    return Reach.SESSION;
  }

  @Override
  public Optional<List<Column>> columns(QueryFacts facts) {
    return Optional.empty();
  }

  @Override
  public Outcome run(Execution execution) {
    return execution.client().run(command);
  }
}
