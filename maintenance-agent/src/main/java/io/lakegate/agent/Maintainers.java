package io.lakegate.agent;

import static java.util.Objects.requireNonNull;

import io.lakegate.agent.cleanup.KnownTables;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.agent.work.PlannedStep;
import io.lakegate.agent.work.TableMaintainer;
import io.lakegate.agent.work.TrackedTable;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The maintainer of each table in the lake, and how much each table is read. */
final class Maintainers {
  private static final Logger LOG = LoggerFactory.getLogger(Maintainers.class);
  private static final int TABLES_AT_ONCE = 16;

  private final KnownTables knownTables;
  private final Function<TableState, TableMaintainer> newMaintainer;
  private final Lakehouse lake;
  private final WorkloadLog workload;
  private final InstantSource clock;
  private final Map<TableName, TableMaintainer> maintainers = new ConcurrentHashMap<>();
  private final Map<String, Long> reads = new ConcurrentHashMap<>();
  private final Object oneLargeTable = new Object();
  private Map<String, Long> readsAtLastPass = Map.of();
  private long workloadPosition;

  private record Candidate(TableMaintainer maintainer, double urgency) {}

  Maintainers(
      Lakehouse lake,
      WorkloadLog workload,
      KnownTables knownTables,
      Function<TableState, TableMaintainer> newMaintainer,
      InstantSource clock) {
    this.clock = clock;
    this.knownTables = knownTables;
    this.newMaintainer = newMaintainer;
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

  /** The maintainer of the table that has a name now. */
  TableMaintainer of(TableState table) {
    TableMaintainer maintainer =
        requireNonNull(
            maintainers.compute(
                table.name(),
                (name, old) ->
                    old != null && old.table().id().equals(table.id())
                        ? old
                        : newMaintainer.apply(table)));
    maintainer.table().noteReads(reads.getOrDefault(table.id(), 0L));
    return maintainer;
  }

  /**
   * Grades every table, and returns the maintainers of those that can be read, worst and hottest
   * first.
   */
  List<TableMaintainer> byUrgency(Cancellation shutdown) {
    countReads();
    List<Candidate> candidates =
        each(
            tables(),
            name -> {
              try {
                return shutdown.isCancelled()
                    ? Stream.empty()
                    : lake.state(name).map(table -> weigh(table, shutdown)).stream();
              } catch (RuntimeException e) {
                LOG.debug("{} cannot be graded", name, e); // Its health says so.
                return Stream.empty();
              }
            });
    readsAtLastPass = Map.copyOf(reads);
    return candidates.stream()
        .sorted(Comparator.comparingDouble(Candidate::urgency).reversed())
        .map(Candidate::maintainer)
        .toList();
  }

  /** Each step up in severity counts as much as ten times the reads. */
  private Candidate weigh(TableState table, Cancellation shutdown) {
    TableMaintainer maintainer = of(table);
    knownTables.note(table);
    int severity =
        bounded(TrackedTable.isSmall(table), () -> maintainer.table().grade(table, false))
            .insights()
            .stream()
            .mapToInt(insight -> insight.severity().weight())
            .max()
            .orElse(0);
    maintainer.preparePlan(table, shutdown);
    long newReads =
        reads.getOrDefault(table.id(), 0L) - readsAtLastPass.getOrDefault(table.id(), 0L);
    return new Candidate(maintainer, severity + Math.log10(1.0 + (double) Math.max(0, newReads)));
  }

  /** The best gain for its cost first. A table that cannot be loaded has its health to say so. */
  List<PlannedStep> plan(Predicate<TableName> wanted, Cancellation cancellation) {
    countReads();
    List<TableName> names = tables().stream().filter(wanted).toList();
    Map<TableName, String> files = new HashMap<>();
    names.stream().map(TableName::catalog).distinct().forEach(each -> notePointers(each, files));
    return each(names, name -> plan(name, files.get(name), cancellation).stream()).stream()
        .sorted(Comparator.comparingDouble(PlannedStep::worth).reversed())
        .toList();
  }

  /** Some catalogs tell in one answer where each table's metadata is. */
  private void notePointers(String catalog, Map<TableName, String> files) {
    try {
      lake.source(catalog).pointers().orElse(List.of()).stream()
          .filter(pointer -> pointer.branch() == null)
          .forEach(pointer -> files.put(pointer.name(), pointer.metadataFile()));
    } catch (RuntimeException e) {
      LOG.debug("The tables of catalog {} will be loaded one by one", catalog, e);
    }
  }

  private List<PlannedStep> plan(
      TableName name, @Nullable String metadataFile, Cancellation cancellation) {
    TableMaintainer known = maintainers.get(name);
    if (known != null && metadataFile != null) {
      known.table().noteReads(reads.getOrDefault(known.table().id(), 0L));
      Optional<List<PlannedStep>> unchanged = known.recallPlan(metadataFile);
      if (unchanged.isPresent()) {
        return unchanged.get();
      }
    }
    try {
      return lake.state(name).map(table -> plan(table, cancellation)).orElse(List.of());
    } catch (GatewayException e) {
      cancellation.throwIfCancelled();
      LOG.debug("{} cannot be planned", name, e);
      return List.of();
    }
  }

  private List<PlannedStep> plan(TableState table, Cancellation cancellation) {
    TableMaintainer maintainer = of(table);
    return bounded(
        maintainer.table().isCheapToPlan(table), () -> maintainer.plan(table, cancellation));
  }

  List<TableHealth> health() {
    countReads();
    return each(tables(), name -> grade(name).stream());
  }

  /** In the tables' order. Most of the time is spent waiting for a catalog or a store. */
  private static <T> List<T> each(List<TableName> tables, Function<TableName, Stream<T>> work) {
    return Parallel.map(tables, TABLES_AT_ONCE, () -> {}, name -> work.apply(name).toList())
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  /** Work that may take much of the heap is done for one table at a time. */
  private <T> T bounded(boolean small, Supplier<T> work) {
    if (small) {
      return work.get();
    }
    synchronized (oneLargeTable) {
      return work.get();
    }
  }

  Optional<TableHealth> health(TableName name) {
    countReads();
    return grade(name);
  }

  private Optional<TableHealth> grade(TableName name) {
    try {
      return lake.state(name).map(this::grade);
    } catch (RuntimeException e) {
      LOG.debug("{} cannot be graded", name, e);
      return Optional.of(TableHealth.unreadable(name, StorageErrors.translate(e).getMessage()));
    }
  }

  private TableHealth grade(TableState table) {
    TrackedTable tracked = of(table).table();
    return bounded(TrackedTable.isSmall(table), () -> tracked.grade(table, true))
        .with(tracked.obstacles(table, clock.instant()));
  }

  /** The tables of every catalog that answers. */
  List<TableName> tables() {
    List<TableName> names = new ArrayList<>();
    for (String catalog : lake.catalogs()) {
      try {
        Set<TableName> found = new LinkedHashSet<>(lake.tables(catalog));
        maintainers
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
