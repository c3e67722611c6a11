package io.lakegate.agent.layout;

import io.lakegate.lake.scan.FileOutline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The files and row groups of a partition, real or simulated. A read costs the footer of each file
 * that the manifest's bounds admit, and its columns in each row group that their own bounds and
 * Bloom filters admit. On a store, each request counts as some more bytes.
 */
final class Blocks {
  private static final double FALSE_POSITIVES = 0.005;

  /** With many in flight, a request to a store holds a scan up for about as long as these bytes. */
  private static final double REQUEST_BYTES = 128 << 10;

  /** What a request for a file's footer costs, and one for a range of a row group, in bytes. */
  record Requests(double file, double group) {
    /** The scales say how many files, and row groups, each stands for. */
    static Requests of(boolean onStore, double fileScale, double groupScale) {
      double price = onStore ? REQUEST_BYTES : 0;
      return new Requests(price * fileScale, price * groupScale);
    }
  }

  /** Hears of the bytes that a read takes from a row group, or with -1 from a file's footer. */
  interface Meter {
    void add(int file, int rowGroup, double bytes);
  }

  private final Map<Integer, Bounds> fileBounds;
  private final Map<Integer, Bounds> groupBounds;
  private final int[] firstGroups;
  private final double[] footers;
  private final Map<Integer, double[]> chunks;
  private final Map<Integer, double[]> blooms;
  private final Requests requests;
  private final double[] wholeGroups;
  private final Map<Set<Integer>, double[]> projections = new ConcurrentHashMap<>();

  /**
   * Takes the arrays over.
   *
   * @param firstGroups each file's first row group, and at the end the number of row groups
   * @param chunks by field id, the column's bytes in each row group
   * @param blooms likewise the bytes of its Bloom filters, for the columns that have any
   */
  Blocks(
      Map<Integer, Bounds> fileBounds,
      Map<Integer, Bounds> groupBounds,
      int[] firstGroups,
      double[] footers,
      Map<Integer, double[]> chunks,
      Map<Integer, double[]> blooms,
      Requests requests) {
    this.fileBounds = fileBounds;
    this.groupBounds = groupBounds;
    this.firstGroups = firstGroups;
    this.footers = footers;
    this.chunks = chunks;
    this.blooms = blooms;
    this.requests = requests;
    this.wholeGroups = sum(chunks.keySet(), 0);
  }

  /**
   * Real files.
   *
   * @param filtered the columns that reads may have conditions on
   * @param scale how many files each stands for
   */
  static Blocks of(List<FileOutline> files, Set<Integer> filtered, double scale, boolean onStore) {
    List<FileOutline.Part> wholes = files.stream().map(FileOutline::whole).toList();
    List<FileOutline.Part> groups = new ArrayList<>();
    int[] firstGroups = new int[files.size() + 1];
    for (int i = 0; i < files.size(); i++) {
      groups.addAll(files.get(i).rowGroups());
      firstGroups[i + 1] = groups.size();
    }
    Map<Integer, Bounds> fileBounds = new HashMap<>();
    Map<Integer, Bounds> groupBounds = new HashMap<>();
    for (int id : filtered) {
      fileBounds.put(id, Bounds.ofParts(wholes, id));
      groupBounds.put(id, Bounds.ofParts(groups, id));
    }
    return new Blocks(
        fileBounds,
        groupBounds,
        firstGroups,
        files.stream().mapToDouble(file -> scale * file.footerBytes()).toArray(),
        sizes(groups, chunk -> scale * chunk.bytes()),
        sizes(groups, chunk -> scale * chunk.bloomBytes()),
        Requests.of(onStore, scale, scale));
  }

  private static Map<Integer, double[]> sizes(
      List<FileOutline.Part> groups, ToDoubleFunction<FileOutline.Chunk> size) {
    Map<Integer, double[]> sizes = new HashMap<>();
    for (int group = 0; group < groups.size(); group++) {
      for (Map.Entry<Integer, FileOutline.Chunk> column : groups.get(group).columns().entrySet()) {
        double bytes = size.applyAsDouble(column.getValue());
        if (bytes > 0) {
          sizes.computeIfAbsent(column.getKey(), id -> new double[groups.size()])[group] = bytes;
        }
      }
    }
    return sizes;
  }

  int rowGroups() {
    return firstGroups[footers.length];
  }

  double bytesRead(PartitionScan scan) {
    double[] total = new double[1];
    read(scan, (file, group, bytes) -> total[0] += bytes);
    return total[0];
  }

  /** What a read costs that finds its rows in one row group. */
  double leastBytes(PartitionScan scan) {
    return requests.file()
        + Arrays.stream(footers).average().orElse(0)
        + Arrays.stream(projection(scan.columns())).average().orElse(0);
  }

  /** What a read costs that can skip nothing. */
  double mostBytes(PartitionScan scan) {
    double[] projected = projection(scan.columns());
    double total = Arrays.stream(footers).sum() + footers.length * requests.file();
    for (int file = 0; file < footers.length; file++) {
      for (int group = firstGroups[file]; group < firstGroups[file + 1]; group++) {
        total += cost(projected, group, group > firstGroups[file]);
      }
    }
    return total;
  }

  /** The request for the row group before can go on through the whole of this one. */
  private double cost(double[] projected, int group, boolean follows) {
    return follows ? Math.min(projected[group], wholeGroups[group]) : projected[group];
  }

  void read(PartitionScan scan, Meter meter) {
    IntPredicate opensFile = Bounds.mustRead(scan.filter(), fileBounds, scan.ignored());
    IntPredicate readsGroup = Bounds.mustRead(scan.filter(), groupBounds, scan.ignored());
    double[] projected = projection(scan.columns());
    List<Probe> probes = probes(scan);
    for (int file = 0; file < footers.length; file++) {
      if (opensFile.test(file)) {
        // A column's Bloom filters lie together, and take one request.
        meter.add(file, -1, footers[file] + (1 + probes.size()) * requests.file());
        boolean follows = false;
        for (int group = firstGroups[file]; group < firstGroups[file + 1]; group++) {
          boolean reads = readsGroup.test(group);
          if (reads) {
            meter.add(file, group, afterProbes(probes, group, cost(projected, group, follows)));
          }
          follows = reads && probes.isEmpty();
        }
      }
    }
  }

  private static double afterProbes(List<Probe> probes, int group, double projected) {
    double bytes = 0;
    double chance = 1;
    for (int i = 0; i < probes.size(); i++) {
      Probe probe = probes.get(i);
      if (probe.sizes[group] > 0) {
        bytes += chance * probe.sizes[group];
        chance *= probe.passes;
      }
    }
    return bytes + chance * projected;
  }

  /**
   * Rows with the wanted values are taken to lie at random in the row groups that may hold them.
   */
  private List<Probe> probes(PartitionScan scan) {
    List<Probe> probes = new ArrayList<>();
    scan.lookups()
        .forEach(
            (id, rows) -> {
              double[] sizes = blooms.get(id);
              Bounds bounds = groupBounds.get(id);
              if (sizes != null && bounds != null) {
                IntPredicate mayHold = Bounds.mustRead(scan.filter(), Map.of(id, bounds), Set.of());
                long groups = Math.max(1, IntStream.range(0, sizes.length).filter(mayHold).count());
                double holds = 1 - Math.pow(1 - 1.0 / groups, rows);
                probes.add(new Probe(sizes, Math.min(1, holds + FALSE_POSITIVES)));
              }
            });
    return probes;
  }

  /** A reader asks for each column by itself or, if that costs less, for the whole row group. */
  private double[] projection(Set<Integer> columns) {
    return projections.computeIfAbsent(
        columns,
        key -> {
          double[] costs = sum(key, requests.group());
          Arrays.setAll(
              costs, group -> Math.min(costs[group], wholeGroups[group] + requests.group()));
          return costs;
        });
  }

  private double[] sum(Set<Integer> columns, double extraEach) {
    double[] sums = new double[rowGroups()];
    for (int id : columns) {
      double[] sizes = chunks.get(id);
      for (int group = 0; sizes != null && group < sums.length; group++) {
        sums[group] += sizes[group] + extraEach;
      }
    }
    return sums;
  }

  /** One column's Bloom filters, and the chance that one lets a read through. */
  private static final class Probe {
    private final double[] sizes;
    private final double passes;

    Probe(double[] sizes, double passes) {
      this.sizes = sizes;
      this.passes = passes;
    }
  }
}
