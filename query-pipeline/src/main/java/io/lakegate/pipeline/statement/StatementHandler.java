package io.lakegate.pipeline.statement;

import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.type.Column;
import io.lakegate.pipeline.route.Renderings;
import java.util.List;
import java.util.Optional;

/** What is peculiar to one kind of statement. An instance serves one statement. */
public interface StatementHandler {
  /** How far a statement goes, and so which stages have anything to judge. */
  enum Reach {
    /** The session and the system catalogs. It gets no scan plan, and leaves no event. */
    SESSION,
    /** It is planned and routed, but nothing runs, so it uses no quota and needs no approval. */
    PLANS,
    LAKE
  }

  default Reach reach() {
    return Reach.LAKE;
  }

  /** Empty if the session names them. */
  default Optional<List<Column>> columns(QueryFacts facts) {
    return Optional.of(facts.columns());
  }

  /** The SQL that an engine is to run. */
  default Renderings renderings() {
    return Renderings.none();
  }

  /** Whether it may run once more after it has lost a race, all of its changes being undone. */
  default boolean canRunAgain() {
    return true;
  }

  /** Called once the statement has passed every stage. */
  Outcome run(Execution execution);
}
