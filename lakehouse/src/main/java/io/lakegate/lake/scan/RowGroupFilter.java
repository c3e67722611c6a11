package io.lakegate.lake.scan;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.lake.fetch.Bloom;
import io.lakegate.lake.fetch.Footer;
import io.lakegate.lake.type.IcebergValues;
import io.lakegate.lake.type.StructFields;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/** A {@link ScanFilter} made ready to test row groups by their statistics and Bloom filters. */
interface RowGroupFilter {
  RowGroupFilter ANY = (file, groups) -> groups;

  /** Among more values than this, one is a false positive in nearly every row group. */
  int MAX_PROBES = 256;

  /**
   * What is known of one file.
   *
   * @param columnOf a field's place in the file, by its id; negative if no column has its values
   * @param blooms gives null for a chunk whose filter is not at hand
   */
  record Evidence(
      Footer footer,
      ParquetColumns columns,
      IntUnaryOperator columnOf,
      Function<ColumnMetaData, @Nullable Bloom> blooms) {}

  /** Those of the row groups that may hold a matching row. Neither set may be changed. */
  BitSet keep(Evidence file, BitSet groups);

  static RowGroupFilter of(ScanFilter filter, Schema schema) {
    if (filter instanceof ScanFilter.And and) {
      List<RowGroupFilter> terms = and.terms().stream().map(term -> of(term, schema)).toList();
      return (file, groups) -> {
        BitSet left = groups;
        for (RowGroupFilter term : terms) {
          left = term.keep(file, left);
        }
        return left;
      };
    } else if (filter instanceof ScanFilter.Or or) {
      List<RowGroupFilter> terms = or.terms().stream().map(term -> of(term, schema)).toList();
      return (file, groups) -> {
        BitSet any = new BitSet();
        terms.forEach(term -> any.or(term.keep(file, groups)));
        return any;
      };
    }
    ScanFilter.OnColumn condition = (ScanFilter.OnColumn) filter;
    List<NestedField> path = StructFields.path(schema, condition.fieldId());
    if (path.isEmpty()) {
      return ANY;
    }
    Type type = path.get(path.size() - 1).type();
    ColumnTest test = ColumnTest.of(condition, type);
    return test == null ? ANY : onColumn(path, test, probes(condition, type));
  }

  /** How a file stores the field at the end of a path; null unless structs with ids lead to it. */
  private static @Nullable ParquetType storedAs(ParquetField stored, List<NestedField> path) {
    if (path.size() == 1) {
      return stored.type();
    }
    return stored.children().stream()
        .filter(child -> stored.shape() == ParquetField.Shape.STRUCT)
        .filter(child -> Objects.equals(child.id(), path.get(1).fieldId()))
        .findFirst()
        .map(child -> storedAs(child, path.subList(1, path.size())))
        .orElse(null);
  }

  private static RowGroupFilter onColumn(
      List<NestedField> path, ColumnTest test, List<byte[]> probes) {
    NestedField field = path.get(path.size() - 1);
    return (file, groups) -> {
      Footer footer = file.footer();
      int top = file.columnOf().applyAsInt(path.get(0).fieldId());
      ParquetType stored = top < 0 ? null : storedAs(file.columns().fields().get(top), path);
      if (stored == null) {
        return groups;
      }
      Footer.Leaf column =
          path.size() == 1 ? footer.leafOf(top) : footer.leafOf(top, field.fieldId());
      if (column == null || !RowGroupStats.areComparable(stored, column.element(), field.type())) {
        return groups;
      }
      ColumnStats stats = RowGroupStats.of(footer, column, field.type());
      // A long that an int cannot hold is in no row group, so its low bytes do no harm.
      boolean narrow = stored.kind() == ParquetType.Kind.INT32;
      long @Nullable [] hashes = null;
      BitSet kept = new BitSet();
      for (int group = groups.nextSetBit(0); group >= 0; group = groups.nextSetBit(group + 1)) {
        boolean may = test.mayMatch(stats, group);
        Bloom bloom =
            may && !probes.isEmpty() ? file.blooms().apply(footer.chunk(group, column)) : null;
        if (bloom != null) {
          hashes = hashes == null ? hashes(probes, narrow) : hashes;
          may = bloom.mayContainAny(hashes);
        }
        kept.set(group, may);
      }
      return kept;
    };
  }

  private static long[] hashes(List<byte[]> probes, boolean narrow) {
    return probes.stream()
        .mapToLong(value -> Bloom.hash(narrow ? Arrays.copyOf(value, Integer.BYTES) : value))
        .toArray();
  }

  /** The only values that can match, as Parquet hashes them; none if a Bloom filter cannot tell. */
  private static List<byte[]> probes(ScanFilter.OnColumn condition, Type type) {
    List<Object> values =
        condition instanceof ScanFilter.In in
            ? in.values()
            : condition instanceof ScanFilter.Compare compare
                    && compare.operator() == ScanFilter.Operator.EQ
                ? List.of(compare.value())
                : List.of();
    boolean hashedAsStored =
        switch (type.typeId()) {
          case INTEGER, LONG, DATE, STRING, UUID, BINARY -> true;
          default -> false;
        };
    if (!hashedAsStored || values.size() > MAX_PROBES) {
      return List.of();
    }
    List<byte[]> probes =
        values.stream()
            .map(value -> IcebergValues.toIceberg(type, value))
            .flatMap(Optional::stream)
            .map(stored -> ByteBuffers.toByteArray(Conversions.toByteBuffer(type, stored)))
            .toList();
    return probes.size() == values.size() ? probes : List.of();
  }
}
