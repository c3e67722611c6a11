package io.lakegate.agent.layout;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.config.TableNames;
import io.lakegate.agent.config.Units;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.TableFiles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;

/**
 * Looks for a partitioning that suits the reads better. It binds every writer of the table, and
 * often serves ends that no read shows, so it is only ever recommended.
 */
final class PartitionAdvice {
  private static final int FEWEST_PARTITIONS = 4;

  /** Of {@code small-file-size}: a partition should fill some files. */
  private static final int LEAST_SIZE = 4;

  private static final double MOST_LEFT = 0.25;

  /** A field that a smaller share of the reads filters on serves none to speak of. */
  private static final double UNUSED = 0.1;

  private record Key(int fieldId, Grain grain, int parts, double left) {}

  private final TableName name;
  private final Schema schema;
  private final TableFiles table;
  private final Workload workload;
  private final ReadMix mix;
  private final long leastBytes;

  PartitionAdvice(TableName name, TableFiles table, Workload workload, ReadMix mix, Policy policy) {
    this.name = name;
    this.schema = table.table().schema();
    this.table = table;
    this.workload = workload;
    this.mix = mix;
    this.leastBytes = LEAST_SIZE * policy.get(Setting.SMALL_FILE_SIZE);
  }

  /** Empty unless most reads are selective, and would open far fewer partitions. */
  Optional<LayoutRecommendation.Partitioning> among(List<Integer> filtered) {
    double selective =
        mix.reads().stream().filter(ReadMix.Read::selective).mapToDouble(ReadMix.Read::count).sum();
    List<PartitionField> present =
        table.table().spec().fields().stream()
            .filter(field -> !field.transform().isVoid())
            .toList();
    // Files of an earlier partitioning show that the table has only just been given another.
    boolean settled =
        table.partitions().stream()
            .allMatch(each -> each.spec().specId() == table.table().spec().specId());
    if (2 * selective < workload.reads().size() || !settled) {
      return Optional.empty();
    }
    int partitions = table.partitions().size();
    long all = table.partitions().stream().mapToLong(PartitionFiles::bytes).sum();
    boolean useless = partitions >= FEWEST_PARTITIONS && present.stream().noneMatch(this::isUsed);
    long bytes = useless ? all : mix.samples().get(0).partition().bytes();
    Key best =
        filtered.stream()
            .filter(id -> schema.asStruct().field(id) != null)
            .flatMap(id -> keys(id, bytes))
            .filter(key -> key.left() <= MOST_LEFT)
            .min(Comparator.comparingDouble(Key::left))
            .orElse(null);
    List<String> causes = new ArrayList<>();
    if (useless) {
      causes.add(
          "Hardly a read filters on %s, so nearly each goes to all %d partitions."
              .formatted(
                  String.join(" or ", present.stream().map(this::term).toList()), partitions));
    }
    List<String> changes = new ArrayList<>();
    present.stream()
        .filter(field -> useless || (best != null && field.sourceId() == best.fieldId()))
        .forEach(field -> changes.add("DROP PARTITION FIELD " + term(field)));
    if (best != null) {
      String term = term(best.grain().label(), best.fieldId());
      changes.add("ADD PARTITION FIELD " + term);
      causes.add(
          "Partitions by %s, of about %s each, would let the reads skip %d%% of the rows that they reach now, in any order."
              .formatted(
                  term, Units.size(bytes / best.parts()), Math.round(100 * (1 - best.left()))));
    } else if (!useless || all / partitions >= leastBytes) {
      return Optional.empty();
    }
    return Optional.of(
        new LayoutRecommendation.Partitioning(
            String.join(" ", causes),
            "ALTER TABLE " + TableNames.spell(name) + " " + String.join(", ", changes)));
  }

  private boolean isUsed(PartitionField field) {
    long reads =
        workload.reads().stream()
            .filter(read -> Workload.columns(read.read().filter()).contains(field.sourceId()))
            .count();
    return reads >= UNUSED * workload.reads().size();
  }

  /** The keys on a column that cut so many bytes into enough partitions, all large enough. */
  private Stream<Key> keys(int fieldId, long bytes) {
    PartitionSample sample = mix.samples().get(0).rows();
    List<Grain> grains = new ArrayList<>(Grain.coarserThan(schema.findType(fieldId)));
    switch (schema.findType(fieldId).typeId()) {
      case INTEGER, LONG, STRING, DATE -> grains.add(Grain.IDENTITY);
      default -> {}
    }
    List<Key> keys = new ArrayList<>();
    for (Grain grain : grains) {
      int parts = sample.parts(fieldId, grain);
      if (parts >= FEWEST_PARTITIONS && bytes / parts >= leastBytes) {
        keys.add(new Key(fieldId, grain, parts, left(sample.partitionedBy(fieldId, grain))));
      }
    }
    return keys.stream();
  }

  /** The mean over the reads that go to the most read partition. */
  private double left(ToDoubleFunction<ScanFilter> share) {
    double weight = 0;
    double left = 0;
    for (ReadMix.Read read : mix.reads()) {
      if (read.visits().stream().anyMatch(visit -> visit.sampleNumber() == 0 && !visit.standIn())) {
        weight += read.weight();
        left += read.weight() * share.applyAsDouble(read.recorded().read().filter());
      }
    }
    return weight == 0 ? 1 : left / weight;
  }

  private String term(PartitionField field) {
    return term(field.transform().toString(), field.sourceId());
  }

  private String term(String transform, int fieldId) {
    String column = Quoting.identifier(schema.findColumnName(fieldId));
    int width = transform.indexOf('[');
    if (width >= 0) {
      return "%s(%s, %s)"
          .formatted(
              transform.substring(0, width),
              transform.substring(width + 1, transform.length() - 1),
              column);
    }
    return transform.equals(Grain.IDENTITY.label()) ? column : transform + "(" + column + ")";
  }
}
