package io.lakegate.api.query;

import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a statement was routed: enough to explain it, and to route it again under other rules.
 *
 * @param subject null if it ended before the routing rules saw it
 * @param rule the name of the rule that decided
 * @param ranking null if it needed no engine, or ended before one was sought
 * @param error the message that the client got
 */
public record QueryTrace(
    @Nullable Subject subject,
    @Nullable String rule,
    @Nullable Ranking ranking,
    @Nullable String error) {
  public static final QueryTrace NONE = new QueryTrace(null, null, null, null);

  /** What rules look at, besides the caller and the shape. */
  public record Subject(
      StatementKind kind, List<String> groups, List<TableName> tables, ScanPlan.Size size) {}

  /**
   * The engines, best first.
   *
   * @param local whether the statement read no lake table, so that no rule could move it
   */
  public record Ranking(boolean local, @Nullable String pinned, List<Option> options) {}

  /** The estimates are null for an engine that could not run the statement. */
  public record Option(
      String engine,
      boolean chosen,
      String reason,
      @Nullable Double estimatedMs,
      @Nullable Double estimatedCost) {}
}
