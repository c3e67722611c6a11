package io.lakegate.agent.layout;

import io.lakegate.api.query.QueryEvent;
import io.lakegate.lake.layout.TableLayout;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A recommendation, with what it takes to act on it.
 *
 * @param layout what the table should have
 * @param wasteful the locations of the files that a repair would rewrite
 * @param candidates as in the recommendation
 * @param typicalReads recorded reads, each about as often as it weighs
 * @param forecast present if there is something to do
 */
public record Advice(
    LayoutRecommendation recommendation,
    TableLayout layout,
    Set<String> wasteful,
    List<TableLayout> candidates,
    List<QueryEvent.Read> typicalReads,
    Optional<Forecast> forecast) {

  public boolean isChange() {
    return recommendation.verdict() == LayoutRecommendation.Verdict.CHANGE;
  }

  /** Why to rewrite, if there is a reason to. */
  public Optional<String> reason() {
    return forecast.map(present -> recommendation.reasons().get(0));
  }
}
