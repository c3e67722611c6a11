package io.lakegate.agent.work;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.layout.Advice;
import io.lakegate.agent.layout.LayoutAdvisor;
import io.lakegate.agent.layout.LayoutHistory;
import io.lakegate.agent.layout.Samples;
import io.lakegate.agent.layout.Workload;
import io.lakegate.agent.store.LayoutOutcome;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.RewriteResult;
import io.lakegate.compactor.TableFiles;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the advisor on one table, for its jobs and for callers who only ask, with shared samples.
 */
final class Advising {
  private static final Logger LOG = LoggerFactory.getLogger(Advising.class);
  private static final int OUTCOMES_READ = 20;

  private final Workshop shop;
  private final TableName name;
  private final String tableId;
  private final Samples samples;
  private final Semaphore turn = new Semaphore(1, true);

  Advising(Workshop shop, TableName name, String tableId) {
    this.shop = shop;
    this.name = name;
    this.tableId = tableId;
    this.samples = new Samples(shop.compactor);
  }

  Workload workload() {
    return Workload.load(shop.workload, tableId, shop.clock.instant());
  }

  Advice advise(
      TableFiles table,
      Workload workload,
      Policy policy,
      TableHistory history,
      Cancellation cancellation) {
    LayoutHistory past =
        history.ofLayout(workload.now(), shop.log.newestOutcomes(tableId, OUTCOMES_READ));
    Workshop.acquire(turn, cancellation);
    try {
      return new LayoutAdvisor(name, table, workload, policy, past).advise(samples, cancellation);
    } finally {
      turn.release();
    }
  }

  /** Records what a committed rewrite has gained. Failing to measure that does not fail it. */
  Optional<LayoutOutcome> learn(Advice advice, RewriteResult result, Cancellation cancellation) {
    try {
      Optional<LayoutOutcome> outcome =
          advice
              .forecast()
              .flatMap(
                  forecast ->
                      forecast.compareWith(
                          result, name, tableId, shop.clock.instant(), cancellation));
      outcome.ifPresent(shop.log::append);
      return outcome;
    } catch (RuntimeException e) {
      LOG.warn("The gain of a rewrite of {} could not be recorded: {}", name, e.toString());
      return Optional.empty();
    }
  }
}
