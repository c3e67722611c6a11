package io.lakegate.lake.scan;

import static java.util.Objects.requireNonNullElse;

import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.type.IcebergValues;
import io.lakegate.lake.type.StructFields;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a data file that a reader can skip, and what each would cost it. It serves estimates
 * only: no query's answer depends on it.
 *
 * @param whole the file as its manifest describes it
 */
public record FileOutline(long footerBytes, Part whole, List<Part> rowGroups) {
  /** Some rows, with their columns by field id. The fields of structs have bounds but no bytes. */
  public record Part(long rows, Map<Integer, Chunk> columns) {}

  /** One column of a part. The bounds are in a filter's classes, or null if unknown. */
  public record Chunk(
      double bytes,
      long bloomBytes,
      @Nullable Object min,
      @Nullable Object max,
      boolean mayHaveNulls,
      boolean mayHaveValues) {
    Chunk withoutBytes() {
      return new Chunk(0, 0, min, max, mayHaveNulls, mayHaveValues);
    }

    Chunk plus(Chunk other) {
      return new Chunk(bytes + other.bytes, 0, null, null, true, true);
    }
  }

  /** Makes the outlines of one table's files. */
  public static final class Reader {
    private final Schema schema;
    private final Map<Integer, Integer> topLevel = new HashMap<>();
    private final Set<Integer> nested;

    public Reader(Schema schema) {
      this.schema = schema;
      this.nested = Set.copyOf(StructFields.ids(schema).values());
      for (NestedField column : schema.columns()) {
        TypeUtil.indexById(Types.StructType.of(column))
            .keySet()
            .forEach(id -> topLevel.put(id, column.fieldId()));
      }
    }

    /** Opens nothing, and takes the file for one row group. */
    public FileOutline fromManifest(DataFile file) {
      Map<Integer, Double> sizes = new HashMap<>();
      Map<Integer, Long> leaves = requireNonNullElse(file.columnSizes(), Map.of());
      leaves.forEach(
          (id, size) -> sizes.merge(topLevel.getOrDefault(id, 0), (double) size, Double::sum));
      double even = file.fileSizeInBytes() / (double) schema.columns().size();
      Map<Integer, Chunk> columns = new HashMap<>();
      for (NestedField column :
          Stream.concat(schema.columns().stream(), nested.stream().map(schema::findField))
              .toList()) {
        int id = column.fieldId();
        Long nulls = Tables.metric(file.nullValueCounts(), id);
        columns.put(
            id,
            new Chunk(
                sizes.getOrDefault(id, leaves.isEmpty() && !nested.contains(id) ? even : 0),
                0,
                value(column.type(), Tables.metric(file.lowerBounds(), id)),
                value(column.type(), Tables.metric(file.upperBounds(), id)),
                nulls == null || nulls > 0,
                nulls == null || nulls < file.recordCount()));
      }
      long data = leaves.values().stream().mapToLong(Long::longValue).sum();
      Part whole = new Part(file.recordCount(), columns);
      return new FileOutline(
          leaves.isEmpty() ? 0 : Math.max(0, file.fileSizeInBytes() - data), whole, List.of(whole));
    }

    /** Reads the footer of a Parquet file with field ids; any other is known by its manifest. */
    public FileOutline fromFooter(DataFile file, FileIO io) {
      FileOutline listed = fromManifest(file);
      if (file.format() != FileFormat.PARQUET) {
        return listed;
      }
      try (SeekableInputStream in =
          io.newInputFile(file.location(), file.fileSizeInBytes()).newStream()) {
        byte[] bytes = ParquetFooter.encoded(in, file).readAllBytes();
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes));
        List<Integer> ids = ParquetFooter.leafIds(footer);
        if (ids.contains(0)) {
          return listed;
        }
        List<Part> groups = new ArrayList<>();
        footer.getRow_groups().forEach(group -> groups.add(part(group, ids)));
        return new FileOutline(bytes.length, listed.whole(), groups);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private Part part(RowGroup group, List<Integer> ids) {
      Map<Integer, Chunk> columns = new HashMap<>();
      for (int i = 0; i < ids.size(); i++) {
        Integer id = topLevel.get(ids.get(i));
        if (id != null) {
          ColumnMetaData chunk = group.getColumns().get(i).getMeta_data();
          columns.merge(id, chunk(schema.findType(id), chunk), Chunk::plus);
          if (nested.contains(ids.get(i))) {
            columns.put(ids.get(i), chunk(schema.findType(ids.get(i)), chunk).withoutBytes());
          }
        }
      }
      return new Part(group.getNum_rows(), columns);
    }

    private static Chunk chunk(Type type, ColumnMetaData chunk) {
      Statistics known = requireNonNullElse(chunk.getStatistics(), new Statistics());
      return new Chunk(
          (double) chunk.getTotal_compressed_size(),
          chunk.getBloom_filter_length(),
          bound(type, chunk, known.getMin_value()),
          bound(type, chunk, known.getMax_value()),
          !known.isSetNull_count() || known.getNull_count() > 0,
          !known.isSetNull_count() || known.getNull_count() < chunk.getNum_values());
    }

    /** Parquet's form of a bound is Iceberg's, but for a decimal that is stored as an integer. */
    private static @Nullable Object bound(
        Type type, ColumnMetaData chunk, byte @Nullable [] bytes) {
      if (bytes == null) {
        return null;
      }
      ByteBuffer bound = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
      if (!(type instanceof Types.DecimalType decimal)) {
        return value(type, bound);
      }
      return switch (chunk.getType()) {
        case INT32 -> BigDecimal.valueOf(bound.getInt(), decimal.scale());
        case INT64 -> BigDecimal.valueOf(bound.getLong(), decimal.scale());
        default -> value(type, bound);
      };
    }

    private static @Nullable Object value(Type type, @Nullable ByteBuffer bound) {
      if (bound == null || !type.isPrimitiveType()) {
        return null;
      } else if (type.typeId() == Type.TypeID.STRING) {
        return StandardCharsets.UTF_8.decode(bound.duplicate()).toString();
      }
      try {
        return IcebergValues.toSql(type, Conversions.fromByteBuffer(type, bound));
      } catch (RuntimeException notOfThisType) {
        return null;
      }
    }
  }
}
