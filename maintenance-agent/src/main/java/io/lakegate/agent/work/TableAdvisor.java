package io.lakegate.agent.work;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.Severity;
import io.lakegate.agent.layout.Advice;
import io.lakegate.agent.layout.LayoutAdvisor;
import io.lakegate.agent.layout.LayoutHistory;
import io.lakegate.agent.layout.LayoutRecommendation;
import io.lakegate.agent.layout.Samples;
import io.lakegate.agent.layout.Workload;
import io.lakegate.agent.store.LayoutOutcome;
import io.lakegate.agent.store.MaintenanceLog;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.RewriteResult;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Waits;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the advisor on one table, for its jobs and for callers who only ask, with shared samples.
 */
public final class TableAdvisor {
  private static final Logger LOG = LoggerFactory.getLogger(TableAdvisor.class);
  private static final int OUTCOMES_READ = 20;

  private final WorkloadLog reads;
  private final MaintenanceLog log;
  private final InstantSource clock;
  private final TableName name;
  private final String tableId;
  private final Samples samples;
  private final Semaphore turn = new Semaphore(1, true);

  /** By the id of the partition spec that it is about. */
  private volatile Map<Integer, Insight> partitioning = Map.of();

  public TableAdvisor(
      TableState table,
      WorkloadLog reads,
      MaintenanceLog log,
      Compactor compactor,
      InstantSource clock) {
    this.name = table.name();
    this.tableId = table.id();
    this.reads = reads;
    this.log = log;
    this.clock = clock;
    this.samples = new Samples(compactor);
  }

  Workload workload() {
    return Workload.load(reads, tableId, clock.instant());
  }

  Advice advise(
      TableFiles table,
      Workload workload,
      Policy policy,
      TableHistory history,
      Cancellation cancellation) {
    LayoutHistory past =
        history.ofLayout(workload.now(), log.newestOutcomes(tableId, OUTCOMES_READ));
    Advice advice =
        Waits.holding(
            turn,
            cancellation,
            () ->
                new LayoutAdvisor(name, table, workload, policy, past)
                    .advise(samples, cancellation));
    LayoutRecommendation.Partitioning other = advice.recommendation().partitioning();
    partitioning =
        other == null
            ? Map.of()
            : Map.of(
                table.metadata().defaultSpecId(),
                new Insight(
                    Insight.Kind.PARTITIONING, Severity.LOW, other.reason(), other.statement()));
    return advice;
  }

  /**
   * What the latest advice said against the table's partitioning, unless that has changed since.
   */
  List<Insight> partitioning(TableState table) {
    return Stream.ofNullable(partitioning.get(table.metadata().defaultSpecId())).toList();
  }

  /** Records what a committed rewrite has gained. Failing to measure that does not fail it. */
  Optional<LayoutOutcome> learn(Advice advice, RewriteResult result, Cancellation cancellation) {
    try {
      Optional<LayoutOutcome> outcome =
          advice
              .forecast()
              .flatMap(
                  forecast ->
                      forecast.compareWith(result, name, tableId, clock.instant(), cancellation));
      outcome.ifPresent(log::append);
      return outcome;
    } catch (RuntimeException e) {
      LOG.warn("The gain of a rewrite of {} could not be recorded: {}", name, e.toString());
      return Optional.empty();
    }
  }
}
