package io.lakegate.agent.layout;

import static java.util.Objects.requireNonNull;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.config.Units;
import io.lakegate.agent.layout.LayoutRecommendation.Verdict;
import io.lakegate.agent.layout.Replay.Candidate;
import io.lakegate.agent.layout.Replay.Costs;
import io.lakegate.agent.layout.WastedReads.Repair;
import io.lakegate.agent.store.LayoutOutcome;
import io.lakegate.agent.store.RecordedRead;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.layout.TableLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Puts what the advisor has found into words and figures. */
final class AdviceBuilder {
  private static final int CANDIDATES_SHOWN = 12;

  private final TableName name;
  private final Table table;
  private final Policy policy;
  private final TableLayout standing;
  private final Workload workload;
  private final LayoutHistory history;
  private @Nullable Replay replay;
  private LayoutRecommendation.@Nullable Partitioning partitioning;
  private Set<Integer> columns = Set.of();
  private List<Candidate> candidates = List.of();

  AdviceBuilder(
      TableName name, Table table, Policy policy, Workload workload, LayoutHistory history) {
    this.name = name;
    this.table = table;
    this.policy = policy;
    this.standing = Layouts.standing(table, policy);
    this.workload = workload;
    this.history = history;
  }

  void weighed(Replay on, Set<Integer> sampled, List<Candidate> bestFirst) {
    replay = on;
    columns = sampled;
    candidates = bestFirst.subList(0, Math.min(CANDIDATES_SHOWN, bestFirst.size()));
  }

  void recommend(LayoutRecommendation.Partitioning other) {
    partitioning = other;
  }

  Advice keep(String why) {
    boolean pinned = policy.find(Setting.SORT_ORDER).isPresent();
    return advice(
        pinned ? Verdict.PINNED : Verdict.KEEP,
        standing,
        1,
        0,
        pinned
            ? List.of("the policy's sort-order pins the order", why)
            : IndexHints.firstOrder(table).isPresent()
                ? List.of(
                    why, "until reads choose an order, rewrites follow the table's first index")
                : List.of(why),
        Set.of(),
        null);
  }

  Advice change(Candidate winner, Costs baseline) {
    Replay on = requireNonNull(replay);
    Comparison today = beside(winner);
    double correction = history.correction(winner.layout());
    List<String> reasons = new ArrayList<>();
    reasons.add(
        String.format(
            Locale.ROOT,
            "%s, %d of the %d recorded reads would read about %.1f%% of the bytes that they read"
                + " now, and %d would read more",
            describe(winner.layout()).inWords(),
            today.helped(),
            workload.reads().size(),
            100 * today.remainingShare(),
            today.harmed()));
    double heldOut = new Comparison(on.mix(), baseline, winner.costs()).heldOutScore();
    if (heldOut > 0) {
      reasons.add(
          String.format(
              Locale.ROOT,
              "the newest reads had no say in the choice, and would read %.1f%% of what they"
                  + " would in the present layout",
              100 * heldOut));
    }
    reasons.add(
        String.format(
            Locale.ROOT,
            "at their recent rate the reads would save %s a week, for a rewrite of %s",
            Units.size((long) today.weeklySaving()),
            Units.size(on.mix().bytesReached())));
    if (on.mix().drift().hasDropped()) {
      reasons.add("reads of a kind that is no longer made were left out");
    }
    if (Math.abs(correction - 1) > 0.05) {
      reasons.add(
          String.format(
              Locale.ROOT,
              "earlier rewrites corrected the predicted bytes by %.2f times",
              correction));
    }
    return advice(
        Verdict.CHANGE,
        winner.layout(),
        today.gain(),
        on.mix().bytesReached(),
        reasons,
        Set.of(),
        new Forecast(
            on, columns, winner.costs()::of, LayoutOutcome.Kind.of(winner.layout()), correction));
  }

  Advice repair(List<Repair> repairs, String whyNoChange) {
    Replay on = requireNonNull(replay);
    double[] remaining = new double[on.mix().samples().size()];
    Arrays.fill(remaining, 1);
    repairs.forEach(repair -> remaining[repair.sampleNumber()] = repair.remaining());
    Costs after =
        on.stored().times(on.mix(), visit -> visit.standIn() ? 1 : remaining[visit.sampleNumber()]);
    List<DataFile> files = repairs.stream().flatMap(repair -> repair.files().stream()).toList();
    long bytes = Tables.bytes(files);
    String why =
        String.format(
            Locale.ROOT,
            "%s of %s made reads take %s that the table's layout would skip",
            Units.count(files.size(), "file"),
            Units.size(bytes),
            Units.size((long) repairs.stream().mapToDouble(Repair::wasted).sum()));
    return advice(
        Verdict.REPAIR,
        standing,
        new Comparison(on.mix(), on.stored(), after).gain(),
        bytes,
        List.of(why, whyNoChange),
        Tables.locations(files),
        new Forecast(on, columns, after::of, LayoutOutcome.Kind.REPAIR, 1));
  }

  private Advice advice(
      Verdict verdict,
      TableLayout layout,
      double gain,
      long bytes,
      List<String> reasons,
      Set<String> wasteful,
      @Nullable Forecast forecast) {
    return new Advice(
        new LayoutRecommendation(
            name.toString(),
            verdict,
            describe(TableLayout.declaredBy(table)),
            describe(layout),
            gain,
            bytes,
            workload.reads().size(),
            List.copyOf(reasons),
            candidates.stream().map(this::shown).toList(),
            history.outcomes().stream().map(AdviceBuilder::shown).toList(),
            partitioning),
        layout,
        wasteful,
        candidates.stream().map(Candidate::layout).toList(),
        replay == null
            ? workload.reads().stream().map(RecordedRead::read).toList()
            : replay.mix().typicalReads(),
        Optional.ofNullable(forecast));
  }

  private LayoutRecommendation.Candidate shown(Candidate candidate) {
    Comparison today = beside(candidate);
    return new LayoutRecommendation.Candidate(
        describe(candidate.layout()), Math.round(today.bytesPerRead()), today.gain());
  }

  private static LayoutRecommendation.Outcome shown(LayoutOutcome outcome) {
    return new LayoutRecommendation.Outcome(
        outcome.at(), outcome.layout(), outcome.predictedGain(), outcome.realisedGain());
  }

  private Comparison beside(Candidate candidate) {
    Replay on = requireNonNull(replay);
    return new Comparison(on.mix(), on.stored(), candidate.costs());
  }

  private LayoutDescription describe(TableLayout layout) {
    return LayoutDescription.of(layout, table.schema());
  }
}
