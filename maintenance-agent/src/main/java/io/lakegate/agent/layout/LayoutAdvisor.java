package io.lakegate.agent.layout;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.config.Units;
import io.lakegate.agent.layout.Replay.Candidate;
import io.lakegate.agent.layout.Replay.Costs;
import io.lakegate.agent.layout.WastedReads.Repair;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.layout.TableLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** Decides whether a table should have another layout, or some of its files a rewrite. */
public final class LayoutAdvisor {
  /** A sorted and verified rewrite takes about as long as this many full scans. */
  private static final int REWRITE_COST = 20;

  /** The most that a new layout may leave of the bytes, on all reads and on the held-out ones. */
  public static final double CLEAR_GAIN = 0.8;

  private static final double TO_RETURN = 0.5;

  // Estimates leave compression out, so the best few are tried, if they come near enough.
  private static final int FINALISTS = 3;
  private static final double NEAR = 1.5;

  /** Where more of the reads than this are scans, row groups stay large enough to suit them. */
  private static final double FEW_SCANS = 0.2;

  private static final int ONE_ROW_GROUP = 2048;

  private final TableName name;
  private final TableFiles table;
  private final Workload workload;
  private final Policy policy;
  private final LayoutHistory history;
  private final Schema schema;
  private final TableLayout standing;
  private final int minReads;
  private final Duration coolDown;

  public LayoutAdvisor(
      TableName name, TableFiles table, Workload workload, Policy policy, LayoutHistory history) {
    this.name = name;
    this.table = table;
    this.workload = RelativeTimes.today(workload, table);
    this.policy = policy;
    this.history = history;
    this.schema = table.table().schema();
    this.standing = Layouts.standing(table.table(), policy);
    this.minReads = policy.get(Setting.MIN_READS);
    this.coolDown = policy.get(Setting.COOL_DOWN);
  }

  /** Reads no rows unless enough reads filter on some column. */
  public Advice advise(Samples samples, Cancellation cancellation) {
    AdviceBuilder findings = new AdviceBuilder(name, table.table(), policy, workload, history);
    if (workload.reads().size() < minReads) {
      return findings.keep(
          "the table has %s, and a layout is chosen from %s"
              .formatted(Units.count(workload.reads().size(), "recorded read"), minReads));
    }
    List<Integer> filtered = FilterColumns.of(table, workload, Math.max(1, minReads / 5));
    if (filtered.isEmpty()) {
      return findings.keep("the recorded reads have no filter that a layout could serve");
    }
    if (table.partitions().size() == 1 && table.partitions().get(0).rows() <= ONE_ROW_GROUP) {
      return findings.keep("the table's rows fit into one row group, so no layout can skip any");
    }
    boolean known = FilterColumns.canSimulate(standing, schema);
    Set<Integer> columns = new TreeSet<>(filtered);
    columns.addAll(known ? standing.keyColumns() : List.of());
    ReadMix mix = new ReadMix(table, workload, columns, minReads, samples, cancellation);
    if (mix.samples().isEmpty()) {
      return findings.keep("the recorded reads go to no partition that has rows");
    }
    new PartitionAdvice(name, table, workload, mix, policy)
        .among(filtered)
        .ifPresent(findings::recommend);
    Replay replay = new Replay(table, policy, mix, samples, history, cancellation);
    Optional<Candidate> tidy = known ? Optional.of(replay.estimate(standing)) : Optional.empty();
    // Another layout must beat what the same rewrite would make of the present one.
    Costs baseline =
        tidy.map(Candidate::costs)
            .filter(costs -> new Comparison(mix, replay.stored(), costs).score() < 1)
            .orElse(replay.stored());

    LayoutSearch search =
        new LayoutSearch(replay, schema, filtered, baseline, this::isAllowed, hasFewScans(mix));
    List<Candidate> estimated = search.candidates();
    findings.weighed(replay, columns, estimated);
    Optional<String> objection = whyNot(replay, baseline, estimated.get(0));
    List<Candidate> hopeful =
        estimated.stream()
            .filter(
                candidate ->
                    search.score(candidate) <= NEAR * search.score(estimated.get(0))
                        || !isAllowed(estimated.get(0).layout()))
            .filter(candidate -> whyNot(replay, baseline, candidate).isEmpty())
            .limit(FINALISTS)
            .toList();
    if (!hopeful.isEmpty()) {
      List<Candidate> tried =
          search.ranked(
              hopeful.stream().map(finalist -> replay.tryOut(finalist.layout())).toList());
      findings.weighed(
          replay,
          columns,
          Stream.concat(tried.stream(), estimated.stream().filter(c -> !hopeful.contains(c)))
              .toList());
      objection = whyNot(replay, baseline, tried.get(0));
      if (objection.isEmpty()) {
        return findings.change(tried.get(0), baseline);
      }
    }
    List<Repair> repairs = tidy.map(present -> repairs(mix, present)).orElse(List.of());
    return repairs.isEmpty()
        ? findings.keep(objection.orElseThrow())
        : findings.repair(repairs, objection.orElseThrow());
  }

  /** Empty if the table should change to the candidate. */
  private Optional<String> whyNot(Replay replay, Costs baseline, Candidate candidate) {
    ReadMix mix = replay.mix();
    Comparison beside = new Comparison(mix, baseline, candidate.costs());
    String other =
        "the table would do better " + LayoutDescription.of(candidate.layout(), schema).inWords();
    if (candidate.layout().sameAs(standing)
        || beside.score() == 0
        || beside.score() > CLEAR_GAIN
        || beside.helped() < (minReads + 1) / 2) {
      return Optional.of("no other layout would save a fifth of the bytes for enough of the reads");
    } else if (policy.find(Setting.SORT_ORDER).isPresent()) {
      return Optional.of(other + ", but the policy's sort-order wins");
    } else if (beside.heldOutScore() > CLEAR_GAIN) {
      return Optional.of(other + ", but the newest reads, which were held out, do not confirm it");
    } else if (history.rejects(candidate.layout(), table.table(), coolDown, workload.now())) {
      return Optional.of(other + ", but a simulation did not confirm it");
    } else if (!isAllowed(candidate.layout())) {
      return Optional.of(other + ", but its last change is too recent for that: see cool-down");
    } else if (beside.score() > TO_RETURN && history.hasLeft(candidate.layout(), table.table())) {
      return Optional.of(other + ", but not by enough to go back to an order that it has left");
    } else if (!workload.hasReadAfter(history.lastRewrite())
        || (standing.isOrdered() && beside.helpedAfter(history.lastChange()) < minReads)) {
      return Optional.of(other + ", but too few reads since its last rewrite say so");
    } else if (mix.drift().isFading(standing.keyColumns())) {
      return Optional.of(other + ", but the reads are changing, and more of them will show how");
    }
    double saving = new Comparison(mix, replay.stored(), candidate.costs()).weeklySaving();
    double price = (double) REWRITE_COST * mix.bytesReached();
    return saving >= price
        ? Optional.empty()
        : Optional.of(
            "%s, but that would save %s a week, and the rewrite costs as much as reading %s"
                .formatted(
                    other, Units.size((long) Math.max(0, saving)), Units.size((long) price)));
  }

  private boolean isAllowed(TableLayout layout) {
    return !history.bars(layout, table.table(), coolDown, workload.now());
  }

  private boolean hasFewScans(ReadMix mix) {
    long unfiltered =
        workload.reads().stream()
            .filter(read -> Workload.columns(read.read().filter()).isEmpty())
            .count();
    double broad =
        mix.reads().stream()
            .filter(read -> !read.selective())
            .mapToDouble(ReadMix.Read::count)
            .sum();
    return unfiltered + broad <= FEW_SCANS * workload.reads().size();
  }

  private List<Repair> repairs(ReadMix mix, Candidate present) {
    List<Repair> repairs = new ArrayList<>();
    if (!history.barsRepairs(coolDown, workload.now())
        && !history.rejects(standing, table.table(), coolDown, workload.now())) {
      IntStream.range(0, mix.samples().size())
          .filter(s -> mix.samples().get(s).knowsEveryFile())
          .mapToObj(s -> new WastedReads(mix, present, s, history.lastRewrite()))
          .forEach(waste -> waste.repair((minReads + 1) / 2).ifPresent(repairs::add));
    }
    return repairs;
  }
}
