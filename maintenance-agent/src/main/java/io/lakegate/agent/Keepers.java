package io.lakegate.agent;

import static java.util.Objects.requireNonNull;

import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.agent.work.TableKeeper;
import io.lakegate.agent.work.Workshop;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The keeper of each table in the lake, and how much each table is read. */
final class Keepers {
  private static final Logger LOG = LoggerFactory.getLogger(Keepers.class);

  private final Workshop shop;
  private final Lakehouse lake;
  private final WorkloadLog workload;
  private final Map<TableName, TableKeeper> keepers = new ConcurrentHashMap<>();
  private final Map<String, Long> reads = new ConcurrentHashMap<>();
  private Map<String, Long> readsAtLastPass = Map.of();
  private long workloadPosition;

  private record Candidate(TableKeeper keeper, double urgency) {}

  Keepers(Workshop shop, Lakehouse lake, WorkloadLog workload) {
    this.shop = shop;
    this.lake = lake;
    this.workload = workload;
  }

  TableState existing(TableName name) {
    return lake.state(name)
        .orElseThrow(
            () ->
                new GatewayException(
                    ErrorCode.UNDEFINED_TABLE, "table \"" + name + "\" does not exist"));
  }

  /** The keeper of the table that has a name now. */
  TableKeeper of(TableState table) {
    TableKeeper keeper =
        requireNonNull(
            keepers.compute(
                table.name(),
                (name, old) ->
                    old != null && old.tableId().equals(table.id())
                        ? old
                        : new TableKeeper(shop, table)));
    keeper.noteReads(reads.getOrDefault(table.id(), 0L));
    return keeper;
  }

  /**
   * Grades every table, and returns the keepers of those that can be read, worst and hottest first.
   */
  List<TableKeeper> byUrgency(Cancellation shutdown) {
    countReads();
    List<Candidate> candidates = new ArrayList<>();
    for (TableName name : tables()) {
      if (shutdown.isCancelled()) {
        break;
      }
      try {
        lake.state(name).map(this::weigh).ifPresent(candidates::add);
      } catch (RuntimeException e) {
        LOG.debug("{} cannot be graded", name, e); // Its health says so.
      }
    }
    readsAtLastPass = Map.copyOf(reads);
    return candidates.stream()
        .sorted(Comparator.comparingDouble(Candidate::urgency).reversed())
        .map(Candidate::keeper)
        .toList();
  }

  /** Each step up in severity counts as much as ten times the reads. */
  private Candidate weigh(TableState table) {
    TableKeeper keeper = of(table);
    int severity =
        keeper.grade(table).insights().stream()
            .mapToInt(insight -> insight.severity().weight())
            .max()
            .orElse(0);
    long newReads =
        reads.getOrDefault(table.id(), 0L) - readsAtLastPass.getOrDefault(table.id(), 0L);
    return new Candidate(keeper, severity + Math.log10(1.0 + (double) Math.max(0, newReads)));
  }

  List<TableHealth> health() {
    countReads();
    return tables().stream().flatMap(name -> grade(name).stream()).toList();
  }

  Optional<TableHealth> health(TableName name) {
    countReads();
    return grade(name);
  }

  private Optional<TableHealth> grade(TableName name) {
    try {
      return lake.state(name).map(table -> of(table).gradeWithReads(table));
    } catch (RuntimeException e) {
      LOG.debug("{} cannot be graded", name, e);
      return Optional.of(TableHealth.unreadable(name, StorageErrors.translate(e).getMessage()));
    }
  }

  /** The tables of every catalog that answers. */
  List<TableName> tables() {
    List<TableName> names = new ArrayList<>();
    for (String catalog : lake.catalogs()) {
      try {
        Set<TableName> found = new LinkedHashSet<>(lake.tables(catalog));
        keepers
            .keySet()
            .removeIf(
                name ->
                    name.catalog().equals(catalog)
                        && !found.contains(name)
                        && lake.state(name).isEmpty());
        names.addAll(found);
      } catch (GatewayException e) {
        LOG.warn("The tables of catalog {} cannot be listed: {}", catalog, e.getMessage());
      }
    }
    return names;
  }

  private synchronized void countReads() {
    for (WorkloadLog.Activity activity : workload.activityAfter(workloadPosition)) {
      reads.merge(activity.tableId(), activity.reads(), Long::sum);
      workloadPosition = Math.max(workloadPosition, activity.lastPosition());
    }
  }
}
