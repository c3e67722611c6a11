package io.lakegate.compactor;

import io.lakegate.lake.catalog.Tables;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Where in a sort order the rows of files lie, by the bounds in their manifests. Bounds may be cut
 * short or wrong, so this decides what is worth rewriting, and never which rows there are.
 */
final class KeyRanges {
  /** One value for each of the order's fields. */
  record Key(List<@Nullable Object> values) {}

  /** No row of the file comes before the start or after the end. */
  record Range(DataFile file, Key start, Key end) {}

  private final List<Field> fields;

  /** One field of the order. UUIDs stay bytes, which Iceberg's own comparator takes as signed. */
  private record Field(
      SortField sorted, Type type, Function<Object, Object> transform, Comparator<Object> order) {

    static Field of(SortField sorted, Schema schema) {
      Type source = schema.findType(sorted.sourceId());
      Type type = source.typeId() == Type.TypeID.UUID ? Types.BinaryType.get() : source;
      Transform<Object, Object> transform = sorted.transform();
      Comparator<Object> up = Comparators.forType(transform.getResultType(type).asPrimitiveType());
      Comparator<Object> values = sorted.direction() == SortDirection.ASC ? up : up.reversed();
      return new Field(
          sorted,
          type,
          transform.bind(type),
          sorted.nullOrder() == NullOrder.NULLS_FIRST
              ? Comparator.nullsFirst(values)
              : Comparator.nullsLast(values));
    }

    /**
     * Those of the bounds and of null that the file may hold, in order; none if it does not say.
     */
    List<@Nullable Object> extremes(DataFile file) {
      ByteBuffer lower = Tables.metric(file.lowerBounds(), sorted.sourceId());
      ByteBuffer upper = Tables.metric(file.upperBounds(), sorted.sourceId());
      Long nulls = Tables.metric(file.nullValueCounts(), sorted.sourceId());
      List<@Nullable Object> values = new ArrayList<>();
      if (lower != null && upper != null) {
        values.add(transform.apply(Conversions.fromByteBuffer(type, lower)));
        values.add(transform.apply(Conversions.fromByteBuffer(type, upper)));
      }
      if (nulls != null && nulls > 0 && (!values.isEmpty() || nulls == file.recordCount())) {
        values.add(null);
      }
      values.sort(order);
      return values;
    }
  }

  /** Only the fields before the first that bounds say nothing of, such as a bucket, count. */
  KeyRanges(SortOrder order, Schema schema) {
    fields =
        order.fields().stream()
            .takeWhile(field -> field.transform().preservesOrder())
            .takeWhile(field -> hasOrderedBounds(schema.findType(field.sourceId())))
            .map(field -> Field.of(field, schema))
            .toList();
  }

  private static boolean hasOrderedBounds(@Nullable Type type) {
    return type != null
        && type.isPrimitiveType()
        && !Set.of(Type.TypeID.GEOMETRY, Type.TypeID.GEOGRAPHY, Type.TypeID.UNKNOWN)
            .contains(type.typeId());
  }

  /** By their starts. Empty if any of the files lacks a bound. */
  Optional<List<Range>> of(List<DataFile> files) {
    List<Range> ranges = new ArrayList<>();
    for (DataFile file : files) {
      List<@Nullable Object> start = new ArrayList<>();
      List<@Nullable Object> end = new ArrayList<>();
      for (Field field : fields) {
        List<@Nullable Object> extremes = field.extremes(file);
        if (extremes.isEmpty()) {
          return Optional.empty();
        }
        start.add(extremes.get(0));
        end.add(extremes.get(extremes.size() - 1));
      }
      ranges.add(new Range(file, new Key(start), new Key(end)));
    }
    ranges.sort(order());
    return fields.isEmpty() ? Optional.empty() : Optional.of(ranges);
  }

  Comparator<Range> order() {
    return Comparator.comparing(Range::start, this::compare)
        .thenComparing(Range::end, this::compare);
  }

  int compare(Key a, Key b) {
    int result = 0;
    for (int i = 0; i < fields.size() && result == 0; i++) {
      result = fields.get(i).order().compare(a.values().get(i), b.values().get(i));
    }
    return result;
  }

  /** Files that only touch do not overlap. */
  boolean overlap(Range a, Range b) {
    return compare(a.start(), b.end()) < 0 && compare(b.start(), a.end()) < 0;
  }

  /** The most bytes of files that overlap at one key. The ranges are in {@link #order}. */
  long deepest(List<Range> ranges) {
    Queue<Range> open = new PriorityQueue<>(Comparator.comparing(Range::end, this::compare));
    long bytes = 0;
    long most = 0;
    for (Range next : ranges) {
      while (!open.isEmpty() && compare(open.element().end(), next.start()) <= 0) {
        bytes -= open.remove().file().fileSizeInBytes();
      }
      open.add(next);
      bytes += next.file().fileSizeInBytes();
      most = Math.max(most, bytes);
    }
    return most;
  }
}
