package io.lakegate.agent.simulation;

import io.lakegate.agent.cleanup.KnownTables;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.layout.LayoutDescription;
import io.lakegate.agent.layout.Layouts;
import io.lakegate.agent.layout.PartitionReach;
import io.lakegate.agent.layout.ReadCost;
import io.lakegate.agent.simulation.SimulationReport.Result;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.RewriteResult;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.layout.TableLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;

/** Rewrites the most read part of a table on a branch, and runs recorded reads before and after. */
public final class Simulation {
  private static final int WARM_UP_READS = 3;

  /**
   * Where a simulation runs.
   *
   * @param handle to commit through
   */
  public record Site(
      Lakehouse lake,
      KnownTables knownTables,
      Compactor compactor,
      TableName name,
      Table handle,
      Policy policy,
      Cancellation cancellation) {}

  private final Site site;
  private final TableFiles table;
  private final TableFiles scope;
  private final List<QueryEvent.Read> reads;

  /**
   * Chooses what to simulate.
   *
   * @param wanted the files that may be rewritten
   * @param typical recorded reads, each as often as it counts
   */
  public Simulation(
      Site site,
      TableFiles table,
      List<PartitionFiles> wanted,
      List<QueryEvent.Read> typical,
      SimulationRequest limits) {
    this.site = site;
    this.table = table;
    this.scope = part(mostRead(part(wanted), typical, limits.maxBytes()));
    PartitionReach reach = new PartitionReach(scope);
    List<QueryEvent.Read> inScope =
        typical.stream().filter(read -> !reach.partitions(read.filter()).isEmpty()).toList();
    this.reads = PartitionFiles.spread(inScope, limits.reads());
  }

  /** Whether any recorded read goes to the files. */
  public boolean hasReads() {
    return !reads.isEmpty();
  }

  public List<DataFile> files() {
    return scope.files();
  }

  /** Tries the layouts one at a time, so that storage never holds more than one of them. */
  public SimulationReport run(List<TableLayout> layouts, DoubleConsumer progress) {
    List<TimedRead> today = replay(scope);
    Result current = result(scope, TableLayout.declaredBy(table.table()), today, 0);
    List<Result> candidates = new ArrayList<>();
    for (TableLayout layout : layouts) {
      progress.accept((candidates.size() + 1.0) / (layouts.size() + 1));
      candidates.add(tryOut(layout, today));
    }
    return new SimulationReport(reads.size(), current, List.copyOf(candidates));
  }

  private Result tryOut(TableLayout layout, List<TimedRead> today) {
    site.cancellation().throwIfCancelled();
    try (ScratchBranch branch =
        ScratchBranch.named(site.lake(), site.knownTables(), site.name(), site.handle())) {
      branch.createAt(table.table().currentSnapshot().snapshotId());
      RewritePlan plan =
          new RewritePlan(branch.start(table), layout, groups(layout), false, branch.name());
      long start = System.nanoTime();
      RewriteResult written =
          site.compactor().rewrite(site.name(), branch.table(), plan, site.cancellation());
      long rewriteMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      TableFiles after =
          new TableFiles(
              table.table(), PartitionFiles.of(table.table(), written.added()), Map.of());
      List<TimedRead> runs = replay(after);
      if (IntStream.range(0, runs.size())
          .anyMatch(i -> !runs.get(i).foundTheSameAs(today.get(i)))) {
        throw new GatewayException(
            ErrorCode.INTERNAL_ERROR, "a read found other rows in the simulated layout than today");
      }
      return result(after, layout, runs, rewriteMs);
    }
  }

  /** Files and row groups are sized for the whole partition, even if only a part is rewritten. */
  private List<FileGroup> groups(TableLayout layout) {
    RewritePlanner planner = Layouts.planner(table, layout, site.policy());
    Map<List<Object>, PartitionFiles> whole = new HashMap<>();
    table.partitions().forEach(partition -> whole.put(Layouts.key(partition), partition));
    return scope.partitions().stream()
        .map(
            part ->
                new FileGroup(
                    part, planner.layout(Objects.requireNonNull(whole.get(Layouts.key(part))))))
        .toList();
  }

  private List<TimedRead> replay(TableFiles files) {
    return site.compactor()
        .withSession(
            site.cancellation(),
            session -> {
              reads.stream()
                  .limit(WARM_UP_READS)
                  .forEach(read -> TimedRead.run(session, files, read));
              return reads.stream().map(read -> TimedRead.run(session, files, read)).toList();
            });
  }

  private Result result(
      TableFiles files, TableLayout layout, List<TimedRead> runs, long rewriteMs) {
    ReadCost cost = new ReadCost(files, layout, reads, site.cancellation());
    return new Result(
        LayoutDescription.of(layout, table.table().schema()),
        files.files().size(),
        files.partitions().stream().mapToLong(PartitionFiles::bytes).sum(),
        runs.stream().mapToInt(TimedRead::files).average().orElse(0),
        Math.round(
            IntStream.range(0, runs.size())
                .mapToDouble(i -> cost.bytes(reads.get(i), runs.get(i).rows()))
                .average()
                .orElse(0)),
        runs.stream().mapToLong(TimedRead::nanos).average().orElse(0) / 1e6,
        rewriteMs);
  }

  private TableFiles part(List<PartitionFiles> partitions) {
    return new TableFiles(table.table(), partitions, table.deletes());
  }

  /** Whole partitions, or an even choice of the first one's files if it is too large. */
  private static List<PartitionFiles> mostRead(
      TableFiles wanted, List<QueryEvent.Read> reads, long maxBytes) {
    PartitionReach reach = new PartitionReach(wanted);
    IdentityHashMap<PartitionFiles, Long> heat = new IdentityHashMap<>();
    for (QueryEvent.Read read : reads) {
      reach.partitions(read.filter()).forEach(found -> heat.merge(found, 1L, Long::sum));
    }
    List<PartitionFiles> chosen = new ArrayList<>();
    long left = maxBytes;
    for (PartitionFiles partition :
        wanted.partitions().stream()
            .filter(heat::containsKey)
            .sorted(Comparator.comparingLong(found -> -heat.getOrDefault(found, 0L)))
            .toList()) {
      long bytes = partition.bytes();
      if (bytes <= left) {
        chosen.add(partition);
        left -= bytes;
      } else if (chosen.isEmpty()) {
        return List.of(
            partition.spread((int) Math.max(1, partition.files().size() * (double) left / bytes)));
      }
    }
    return chosen;
  }
}
