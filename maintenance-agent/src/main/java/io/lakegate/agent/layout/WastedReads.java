package io.lakegate.agent.layout;

import io.lakegate.agent.layout.ReadMix.Read;
import io.lakegate.agent.layout.ReadMix.Visit;
import io.lakegate.agent.layout.Replay.Candidate;
import io.lakegate.lake.catalog.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;

/**
 * Finds the files of a sampled partition that make reads pay for bytes which the table's own layout
 * would skip. Their size and what they say of their order play no part.
 */
final class WastedReads {
  /** Reads must already have wasted this many times the files' size. */
  private static final double PRICE = 2;

  /** And they must take this many times more from the files than they would afterwards. */
  private static final double EXCESS = 2;

  /** Which must be this share of all that they take from the partition. */
  private static final double SHARE = 0.2;

  /**
   * Files that are worth rewriting together.
   *
   * @param wasted the bytes that recorded reads took from them in vain
   * @param remaining the share of the partition's read bytes that would be left
   */
  record Repair(int sampleNumber, List<DataFile> files, double wasted, double remaining) {}

  private final int sampleNumber;
  private final StoredFiles stored;
  private final long partitionBytes;
  private final int dimensions;
  private final List<Charge> charges = new ArrayList<>();

  /** What one read takes from each file, and what it would take from a partition in good order. */
  private static final class Charge {
    private final double count;
    private final double ideal;
    private final double[] byFile;
    private double fromChosen;

    Charge(double count, double ideal, int files) {
      this.count = count;
      this.ideal = ideal;
      this.byFile = new double[files];
    }
  }

  /** Weighs the reads made after a time. */
  WastedReads(ReadMix mix, Candidate standing, int sampleNumber, Instant since) {
    this.sampleNumber = sampleNumber;
    this.stored = mix.samples().get(sampleNumber).stored();
    this.partitionBytes = Tables.bytes(stored.files());
    this.dimensions = standing.layout().curve() == null ? 1 : standing.layout().keyColumns().size();
    for (int r = 0; r < mix.reads().size(); r++) {
      Read read = mix.reads().get(r);
      for (int v = 0; v < read.visits().size() && read.at().isAfter(since); v++) {
        Visit visit = read.visits().get(v);
        if (visit.sampleNumber() == sampleNumber && !visit.standIn()) {
          Charge charge =
              new Charge(read.count(), standing.costs().of(r, v), stored.files().size());
          stored.blocks().read(visit.scan(), (file, group, bytes) -> charge.byFile[file] += bytes);
          charges.add(charge);
        }
      }
    }
  }

  /** Takes the most read files, byte for byte, for as long as each pays its way. */
  Optional<Repair> repair(int enoughReads) {
    if (charges.stream().mapToDouble(charge -> charge.count).sum() < enoughReads) {
      return Optional.empty();
    }
    double[] read = new double[stored.files().size()];
    for (Charge charge : charges) {
      IntStream.range(0, read.length).forEach(f -> read[f] += charge.count * charge.byFile[f]);
    }
    double total = IntStream.range(0, read.length).mapToDouble(file -> read[file]).sum();
    double ideal = charges.stream().mapToDouble(charge -> charge.count * charge.ideal).sum();
    List<Integer> suspects =
        IntStream.range(0, read.length)
            .filter(file -> read[file] / size(file) > EXCESS * ideal / partitionBytes)
            .boxed()
            .sorted(Comparator.comparingDouble(file -> -read[file] / size(file)))
            .toList();

    Optional<Repair> best = Optional.empty();
    double bestProfit = 0;
    double bytes = 0;
    double now = 0;
    for (int taken = 1; taken <= suspects.size(); taken++) {
      int file = suspects.get(taken - 1);
      charges.forEach(charge -> charge.fromChosen += charge.byFile[file]);
      bytes += size(file);
      now += read[file];
      double after = merged(bytes / partitionBytes);
      double profit = now - after - PRICE * bytes;
      if (profit > bestProfit && now >= EXCESS * after && now - after >= SHARE * total) {
        List<DataFile> files =
            suspects.subList(0, taken).stream().map(stored.files()::get).toList();
        best = Optional.of(new Repair(sampleNumber, files, now - after, 1 - (now - after) / total));
        bestProfit = profit;
      }
    }
    return best;
  }

  /**
   * What the reads would take from the chosen files once they are one run. A sorted run costs a
   * lookup the same whatever its size, and a run along a curve in proportion to its edge.
   */
  private double merged(double share) {
    double edge = Math.pow(share, 1 - 1.0 / dimensions);
    return charges.stream()
        .mapToDouble(charge -> charge.count * Math.min(charge.fromChosen, edge * charge.ideal))
        .sum();
  }

  private double size(int file) {
    return (double) stored.files().get(file).fileSizeInBytes();
  }
}
