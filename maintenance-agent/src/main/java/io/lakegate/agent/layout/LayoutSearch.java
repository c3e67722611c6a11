package io.lakegate.agent.layout;

import io.lakegate.agent.layout.Replay.Candidate;
import io.lakegate.agent.layout.Replay.Costs;
import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.write.BloomFilters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;

/**
 * Makes the candidate layouts for a workload, and ranks them on the reads that are not held out.
 */
final class LayoutSearch {
  private static final int MAX_KEY_COLUMNS = 3;
  private static final int CURVE_COLUMNS = 4;
  private static final int ALSO_AS_Z_ORDER = 2;
  private static final int RESIZED = 4;
  private static final int SMALLEST_ROW_GROUP = 4096;
  private static final int LARGEST_ROW_GROUP = 122_880;

  /** What a further column, another size or a curve must leave of the bytes to be worth it. */
  private static final double WORTH_IT = 0.95;

  /** A Bloom filter also takes room, and time to write. */
  private static final double WORTH_A_BLOOM_FILTER = 0.92;

  private final Replay replay;
  private final Schema schema;
  private final List<Integer> columns;
  private final Costs baseline;
  private final Predicate<TableLayout> allowed;
  private final boolean mayShrinkRowGroups;

  /**
   * Prepares a search.
   *
   * @param columns those that enough reads filter on
   * @param allowed whether a layout may be chosen now; one that may not is listed, but not refined
   */
  LayoutSearch(
      Replay replay,
      Schema schema,
      List<Integer> columns,
      Costs baseline,
      Predicate<TableLayout> allowed,
      boolean mayShrinkRowGroups) {
    this.replay = replay;
    this.schema = schema;
    this.columns = columns;
    this.baseline = baseline;
    this.allowed = allowed;
    this.mayShrinkRowGroups = mayShrinkRowGroups;
  }

  /** One candidate for each order of rows, the best first. */
  List<Candidate> candidates() {
    List<Candidate> singles =
        columns.stream().map(id -> linear(SortOrder.unsorted(), id, Grain.IDENTITY)).toList();
    List<Candidate> orders = new ArrayList<>(singles);
    orders.add(replay.estimate(TableLayout.ARRIVAL));
    singles.forEach(single -> extend(single, orders));
    columns.forEach(id -> coarsen(id, orders));
    orders.addAll(curves(singles));

    List<Candidate> ranked = ranked(orders.stream().map(this::withBloomFilters).toList());
    for (int i = 0; i < Math.min(RESIZED, ranked.size()); i++) {
      ranked.set(i, resized(ranked.get(i)));
    }
    return ranked(ranked);
  }

  /**
   * The best first, except that the simplest of those which are nearly as good goes before it. Of
   * several such, it is the one whose first key the reads group by most.
   */
  List<Candidate> ranked(List<Candidate> candidates) {
    List<Candidate> ranked = new ArrayList<>(candidates);
    ranked.sort(Comparator.comparingDouble(this::score));
    ranked.stream()
        .filter(candidate -> WORTH_IT * score(candidate) <= score(ranked.get(0)))
        .min(
            Comparator.comparing(
                Candidate::layout,
                Comparator.comparingInt(LayoutSearch::intricacy)
                    .thenComparingDouble(layout -> -groupedBy(layout))))
        .ifPresent(simplest -> ranked.add(0, ranked.remove(ranked.indexOf(simplest))));
    return ranked;
  }

  double score(Candidate candidate) {
    return new Comparison(replay.mix(), baseline, candidate.costs()).score();
  }

  /** A sort can be declared to other writers, and a curve cannot. */
  private static int intricacy(TableLayout layout) {
    return (layout.curve() == null ? 0 : 100)
        + layout.keyColumns().size()
        + layout.bloomColumns().size();
  }

  private double groupedBy(TableLayout layout) {
    List<Integer> key = layout.keyColumns();
    return replay.mix().reads().stream()
        .filter(
            read -> !key.isEmpty() && read.recorded().read().groupColumns().contains(key.get(0)))
        .mapToDouble(ReadMix.Read::weight)
        .sum();
  }

  /** An order with one more key. */
  private SortOrder then(SortOrder prefix, int fieldId, Grain grain) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    for (SortField field : prefix.fields()) {
      Grain own = Grain.of(field.transform()).orElseThrow();
      order.asc(own.term(schema.findColumnName(field.sourceId())), NullOrder.NULLS_LAST);
    }
    return order.asc(grain.term(schema.findColumnName(fieldId)), NullOrder.NULLS_LAST).build();
  }

  private Candidate linear(SortOrder prefix, int fieldId, Grain grain) {
    return replay.estimate(TableLayout.of(then(prefix, fieldId, grain)));
  }

  /**
   * A time leaves no ties, but its day may. That key alone is no candidate: the time does better.
   */
  private void coarsen(int fieldId, List<Candidate> found) {
    for (Grain grain : Grain.coarserThan(schema.findType(fieldId))) {
      SortOrder coarse = then(SortOrder.unsorted(), fieldId, grain);
      if (columns.size() > 1
          && hottest().parts(fieldId, grain) > 1
          && leavesRoom(TableLayout.of(coarse))) {
        extend(replay.estimate(TableLayout.of(coarse)), found);
      }
    }
  }

  private PartitionSample hottest() {
    return replay.mix().samples().get(0).rows();
  }

  private boolean leavesRoom(TableLayout layout) {
    return hottest().leavesRoomAfter(layout.order(), replay.shape(layout));
  }

  /** Adds the column that helps most, for as long as ties leave room for one. */
  private void extend(Candidate prefix, List<Candidate> found) {
    List<Integer> key = prefix.layout().keyColumns();
    if (key.size() == MAX_KEY_COLUMNS || !leavesRoom(prefix.layout())) {
      return;
    }
    columns.stream()
        .filter(id -> !key.contains(id))
        .map(id -> linear(prefix.layout().order(), id, Grain.IDENTITY))
        .min(Comparator.comparingDouble(this::score))
        .filter(longer -> score(longer) < WORTH_IT * score(prefix))
        .ifPresent(
            longer -> {
              found.add(longer);
              extend(longer, found);
            });
  }

  private boolean isColumn(int fieldId) {
    return schema.asStruct().field(fieldId) != null;
  }

  /** Columns are ranked as if the rows lay at random, since a curve undoes their present order. */
  private List<Candidate> curves(List<Candidate> singles) {
    Costs unskipped = replay.unskipped();
    List<Integer> best =
        singles.stream()
            .filter(single -> isColumn(single.layout().keyColumns().get(0)))
            .filter(single -> new Comparison(replay.mix(), unskipped, single.costs()).helped() > 0)
            .sorted(
                Comparator.comparingDouble(
                    single -> new Comparison(replay.mix(), unskipped, single.costs()).score()))
            .limit(CURVE_COLUMNS)
            .map(single -> single.layout().keyColumns().get(0))
            .toList();
    List<Candidate> curves = new ArrayList<>();
    for (int a = 0; a < best.size(); a++) {
      for (int b = a + 1; b < best.size(); b++) {
        curves.add(curve(Curve.Kind.HILBERT, List.of(best.get(a), best.get(b))));
        curves.add(curve(Curve.Kind.HILBERT, List.of(best.get(b), best.get(a))));
        for (int c = b + 1; c < best.size(); c++) {
          curves.add(curve(Curve.Kind.HILBERT, List.of(best.get(a), best.get(b), best.get(c))));
        }
      }
    }
    for (Candidate good : ranked(curves).subList(0, Math.min(ALSO_AS_Z_ORDER, curves.size()))) {
      curves.add(curve(Curve.Kind.ZORDER, good.layout().keyColumns()));
    }
    return curves;
  }

  private Candidate curve(Curve.Kind kind, List<Integer> key) {
    return replay.estimate(TableLayout.of(new Curve(kind, key)));
  }

  private Candidate withBloomFilters(Candidate order) {
    Candidate best = order;
    for (int id : columns) {
      boolean leads =
          order.layout().curve() == null && order.layout().keyColumns().indexOf(id) == 0;
      if (!leads && isLookedUp(id)) {
        Set<Integer> more = new HashSet<>(best.layout().bloomColumns());
        more.add(id);
        best = better(best, best.layout().withBloomColumns(more), WORTH_A_BLOOM_FILTER);
      }
    }
    return best;
  }

  private boolean isLookedUp(int fieldId) {
    return isColumn(fieldId)
        && BloomFilters.supports(schema.findType(fieldId))
        && replay.mix().reads().stream()
            .flatMap(read -> read.visits().stream())
            .anyMatch(visit -> visit.scan().lookups().containsKey(fieldId));
  }

  /** Smaller row groups skip more, but make footers larger. */
  private Candidate resized(Candidate candidate) {
    int usual = replay.shape(candidate.layout()).rowGroupRows();
    Candidate best = candidate;
    for (int rows : new int[] {usual / 2, usual / 4, usual * 2, usual * 4}) {
      int size = Math.max(SMALLEST_ROW_GROUP, Math.min(LARGEST_ROW_GROUP, rows)) / 2048 * 2048;
      if (size > usual || (size < usual && mayShrinkRowGroups)) {
        best = better(best, candidate.layout().withRowGroupRows(size), WORTH_IT);
      }
    }
    return best;
  }

  private Candidate better(Candidate known, TableLayout variant, double margin) {
    if (!allowed.test(variant)) {
      return known;
    }
    Candidate other = replay.estimate(variant);
    return score(other) < margin * score(known) ? other : known;
  }
}
