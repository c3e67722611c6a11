package io.lakegate.agent.layout;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.layout.ReadMix.Read;
import io.lakegate.agent.layout.ReadMix.Visit;
import io.lakegate.agent.layout.Samples.Sampled;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.scan.FileOutline;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Estimates the bytes that each of a mix's reads costs, as things are and under any layout. */
final class Replay {
  private static final int TRIAL_ROW_GROUPS = 8;

  private final TableFiles table;
  private final Policy policy;
  private final ReadMix mix;
  private final Samples samples;
  private final LayoutHistory history;
  private final Cancellation cancellation;
  private final Costs stored;

  /** The visits that real bounds rule out altogether, which find no rows in any layout. */
  private final Set<Visit> empty = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The bytes of each visit of each read. */
  static final class Costs {
    private final double[][] visits;

    private Costs(double[][] visits) {
      this.visits = visits;
    }

    double of(int read) {
      return Arrays.stream(visits[read]).sum();
    }

    double of(int read, int visit) {
      return visits[read][visit];
    }

    Costs times(ReadMix mix, ToDoubleFunction<Visit> factor) {
      double[][] scaled = new double[visits.length][];
      for (int read = 0; read < visits.length; read++) {
        scaled[read] = visits[read].clone();
        for (int visit = 0; visit < scaled[read].length; visit++) {
          scaled[read][visit] *= factor.applyAsDouble(mix.reads().get(read).visits().get(visit));
        }
      }
      return new Costs(scaled);
    }
  }

  /** A layout, and what the reads would cost in it. */
  record Candidate(TableLayout layout, Costs costs) {}

  Replay(
      TableFiles table,
      Policy policy,
      ReadMix mix,
      Samples samples,
      LayoutHistory history,
      Cancellation cancellation) {
    this.table = table;
    this.policy = policy;
    this.mix = mix;
    this.samples = samples;
    this.history = history;
    this.cancellation = cancellation;
    this.stored = costs(this::storedBytes);
  }

  private double storedBytes(Visit visit) {
    double bytes = visit.sample().stored().blocks().bytesRead(visit.scan());
    if (bytes == 0 && visit.sample().knowsEveryFile()) {
      empty.add(visit);
    }
    return bytes;
  }

  ReadMix mix() {
    return mix;
  }

  /** From the bounds and sizes of the real files. */
  Costs stored() {
    return stored;
  }

  /** As if no read could skip anything. */
  Costs unskipped() {
    return costs(visit -> visit.sample().stored().blocks().mostBytes(visit.scan()));
  }

  /** Takes each column to compress as it does now. */
  Candidate estimate(TableLayout layout) {
    return simulate(layout, sample -> sample.stored().sizes());
  }

  /** Writes some of the row groups that the reads would go to, for the columns' real sizes. */
  Candidate tryOut(TableLayout layout) {
    Sampled hottest = mix.samples().get(0);
    Sizes sizes = hottest.rows().tried(layout, shape(layout), () -> trial(layout, hottest));
    return simulate(layout, sample -> sizes);
  }

  /** The files and row groups that the most read partition would get. */
  FileLayout shape(TableLayout layout) {
    return shape(layout, mix.samples().get(0));
  }

  private FileLayout shape(TableLayout layout, Sampled sample) {
    return Layouts.planner(table, layout, policy).layout(sample.partition());
  }

  private Candidate simulate(TableLayout layout, Function<Sampled, Sizes> sizes) {
    cancellation.throwIfCancelled();
    List<Blocks> blocks =
        mix.samples().stream().map(sample -> blocks(layout, sample, sizes.apply(sample))).toList();
    double correction = history.correction(layout);
    return new Candidate(
        layout,
        costs(
            visit ->
                empty.contains(visit)
                    ? 0
                    : bytes(blocks.get(visit.sampleNumber()), visit.scan(), correction)));
  }

  private static double bytes(Blocks simulated, PartitionScan scan, double correction) {
    double bytes = simulated.bytesRead(scan);
    if (bytes == 0) {
      bytes = simulated.leastBytes(scan); // Rows that the sample missed lie in some row group.
    }
    // The model errs in how much is skipped, not in the cost of skipping nothing.
    return 2 * bytes < simulated.mostBytes(scan) ? correction * bytes : bytes;
  }

  private Blocks blocks(TableLayout layout, Sampled sample, Sizes sizes) {
    return sample
        .rows()
        .simulate(
            table.table(), layout, shape(layout, sample), sizes, sample.partition().isOnStore());
  }

  private Costs costs(ToDoubleFunction<Visit> bytes) {
    return new Costs(
        mix.reads().stream()
            .map(
                read ->
                    read.visits().stream()
                        .mapToDouble(visit -> visit.scale() * bytes.applyAsDouble(visit))
                        .toArray())
            .toArray(double[][]::new));
  }

  private Sizes trial(TableLayout layout, Sampled sample) {
    FileLayout shape = shape(layout);
    Set<Integer> groups = typicalRowGroups(blocks(layout, sample, sample.stored().sizes()));
    List<FileOutline> written =
        samples.trial(
            table,
            sample.partition(),
            sample.rows().box(layout, shape, groups),
            layout,
            shape,
            cancellation);
    return written.isEmpty() ? sample.stored().sizes() : Sizes.of(written);
  }

  /** Row groups of the first sample, picked by how much they are read. */
  private Set<Integer> typicalRowGroups(Blocks blocks) {
    double[] heat = new double[blocks.rowGroups()];
    for (Read read : mix.reads()) {
      for (Visit visit : read.visits()) {
        if (visit.sampleNumber() == 0) {
          blocks.read(
              visit.scan(),
              (file, group, bytes) -> {
                if (group >= 0) {
                  heat[group] += read.weight() * visit.scale() * bytes;
                }
              });
        }
      }
    }
    Arrays.parallelPrefix(heat, Double::sum);
    Set<Integer> picked = new TreeSet<>();
    for (int i = 0, group = 0; i < TRIAL_ROW_GROUPS; i++) {
      while (heat[group] < heat[heat.length - 1] * (i + 0.5) / TRIAL_ROW_GROUPS) {
        group++;
      }
      picked.add(group);
    }
    return picked;
  }
}
