package io.lakegate.lake.scan;

import io.lakegate.api.scan.ScanFilter;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.jspecify.annotations.Nullable;

/** A scan's filter, projected onto one partition spec. For one thread. */
final class PartitionFilter {
  private final @Nullable Evaluator partitions;
  private final @Nullable ManifestEvaluator manifests;

  PartitionFilter(ScanFilter filter, PartitionSpec spec) {
    Expression projected = PartitionProjection.of(filter, spec);
    boolean prunes = projected.op() != Expression.Operation.TRUE;
    partitions = prunes ? new Evaluator(spec.partitionType(), projected) : null;
    manifests =
        prunes && hasReliableSummaries(spec)
            ? ManifestEvaluator.forPartitionFilter(projected, spec, true)
            : null;
  }

  /** Writers disagree on the order of UUIDs and of signed zeros. */
  private static boolean hasReliableSummaries(PartitionSpec spec) {
    return spec.partitionType().fields().stream()
        .noneMatch(
            field ->
                switch (field.type().typeId()) {
                  case UUID, FLOAT, DOUBLE -> true;
                  default -> false;
                });
  }

  boolean mayMatch(ManifestFile manifest) {
    return manifests == null || manifests.eval(manifest);
  }

  boolean mayMatch(StructLike partition) {
    return partitions == null || partitions.eval(partition);
  }
}
