package io.lakegate.agent.layout;

import io.lakegate.lake.scan.FileOutline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;

/**
 * How much room rows take.
 *
 * @param bytesPerRow by top-level field id
 */
record Sizes(Map<Integer, Double> bytesPerRow, double footerBytesPerGroup) {
  private static final int FOOTER_BYTES_PER_CHUNK = 100;

  /** From files that any writer made in any layout. */
  static Sizes guess(List<FileOutline> files, Schema schema) {
    long leaves =
        TypeUtil.indexById(schema.asStruct()).values().stream()
            .filter(field -> field.type().isPrimitiveType())
            .count();
    return new Sizes(of(files).bytesPerRow(), (double) leaves * FOOTER_BYTES_PER_CHUNK);
  }

  static Sizes of(List<FileOutline> files) {
    List<FileOutline.Part> groups = files.stream().flatMap(f -> f.rowGroups().stream()).toList();
    double rows = (double) Math.max(1, groups.stream().mapToLong(FileOutline.Part::rows).sum());
    Map<Integer, Double> perRow = new HashMap<>();
    for (FileOutline.Part group : groups) {
      group.columns().forEach((id, chunk) -> perRow.merge(id, chunk.bytes() / rows, Double::sum));
    }
    double footers = files.stream().mapToDouble(FileOutline::footerBytes).sum();
    return new Sizes(perRow, footers / Math.max(1, groups.size()));
  }

  double rowBytes() {
    return bytesPerRow.values().stream().mapToDouble(Double::doubleValue).sum();
  }
}
