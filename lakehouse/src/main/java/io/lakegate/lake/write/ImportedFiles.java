package io.lakegate.lake.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.duckdb.PrimitiveSql;
import io.lakegate.lake.scan.ParquetField;
import io.lakegate.lake.scan.ParquetType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Makes the manifest entries of Parquet files that others have written, from their footers. A file
 * that would be misread, or could not be read, is refused now rather than at each query.
 * Thread-safe.
 */
public final class ImportedFiles {
  private final Table table;
  private final NameMapping mapping;

  /** The mapping is the one by which the table will read files that have no field ids. */
  public ImportedFiles(Table table, NameMapping mapping) {
    this.table = table;
    this.mapping = mapping;
  }

  /**
   * Reads the file's footer.
   *
   * @param folders the values that the file's path gives to columns, by field id
   */
  public DataFile entry(FileInfo file, Map<Integer, @Nullable Object> folders) {
    InputFile input = table.io().newInputFile(file.location(), file.size());
    DataFiles.Builder entry =
        DataFiles.builder(table.spec())
            .withPath(file.location())
            .withFormat(FileFormat.PARQUET)
            .withFileSizeInBytes(file.size());
    if (table.spec().isPartitioned()) {
      entry.withPartition(partition(folders));
    }
    FileMetaData footer;
    try (SeekableInputStream in = input.newStream()) {
      footer = ParquetFooter.read(in, entry.withRecordCount(0).build());
    } catch (IOException e) {
      throw new GatewayException(
          ErrorCode.DATA_EXCEPTION, "it cannot be read as Parquet: " + e.getMessage(), e);
    }
    Match match = new Match(ParquetField.columns(footer.getSchema()));
    Metrics metrics = ParquetUtil.fileMetrics(input, MetricsConfig.forTable(table), mapping);
    match.requireValues(footer, folders);
    Metrics trusted =
        new Metrics(
            footer.getNum_rows(),
            metrics.columnSizes(),
            metrics.valueCounts(),
            metrics.nullValueCounts(),
            null,
            match.exactOf(metrics.lowerBounds()),
            match.exactOf(metrics.upperBounds()));
    folders.forEach(
        (id, value) -> requireAgreement(table.schema().findField(id), value, match, trusted));
    return entry
        .withMetrics(trusted)
        .withSplitOffsets(footer.getRow_groups().stream().map(ParquetSplitter::start).toList())
        .build();
  }

  private StructLike partition(Map<Integer, @Nullable Object> folders) {
    PartitionData partition = new PartitionData(table.spec().partitionType());
    for (int i = 0; i < table.spec().fields().size(); i++) {
      PartitionField field = table.spec().fields().get(i);
      if (field.transform().isIdentity() && folders.containsKey(field.sourceId())) {
        partition.set(i, folders.get(field.sourceId()));
      } else if (!field.transform().isVoid()) {
        throw unfit(
            field.transform().isIdentity()
                ? "its path has no folder "
                    + table.schema().findColumnName(field.sourceId())
                    + "=… for the table's partition"
                : "the table is partitioned by "
                    + field.transform()
                    + ", and folders can only name a column's own values");
      }
    }
    return partition;
  }

  /** Some readers take a column's value from the partition, and others from the file. */
  private void requireAgreement(
      NestedField column, @Nullable Object value, Match match, Metrics metrics) {
    int id = column.fieldId();
    if (!match.leaves.contains(id)) {
      if (!table.spec().identitySourceIds().contains(id)) {
        throw unfit(
            "only its folder has the column \""
                + column.name()
                + "\", by which the table is not partitioned");
      }
    } else if (table.spec().identitySourceIds().contains(id)) {
      Long nulls = Tables.metric(metrics.nullValueCounts(), id);
      ByteBuffer lower = Tables.metric(metrics.lowerBounds(), id);
      ByteBuffer upper = Tables.metric(metrics.upperBounds(), id);
      boolean agrees =
          value == null
              ? metrics.recordCount().equals(nulls)
              : Long.valueOf(0).equals(nulls)
                  && is(column, lower, value)
                  && is(column, upper, value);
      if (!agrees && metrics.recordCount() > 0) {
        throw unfit(
            "its statistics do not show that \""
                + column.name()
                + "\" has its folder's value in every row");
      }
    }
  }

  private static boolean is(NestedField column, @Nullable ByteBuffer bound, Object value) {
    return bound != null
        && Conversions.fromByteBuffer(column.type(), bound).toString().equals(value.toString());
  }

  private static GatewayException unfit(String why) {
    return new GatewayException(ErrorCode.DATATYPE_MISMATCH, why);
  }

  /** One file's fields, paired with the table's. */
  private final class Match {
    /** For each of the file's column chunks, the table's field; -1 where it has none. */
    final List<Integer> leaves = new ArrayList<>();

    private final Set<Integer> present = new HashSet<>();

    /** The fields whose bounds in the footer have the table's sign and unit. */
    private final Set<Integer> exact = new HashSet<>();

    private final boolean numbered;

    Match(List<ParquetField> columns) {
      this.numbered = columns.stream().anyMatch(column -> column.id() != null);
      struct(columns, table.schema().asStruct(), mapping.asMappedFields());
      if (present.isEmpty()) {
        throw unfit("it has none of the table's columns");
      }
    }

    private void struct(
        List<ParquetField> stored, Type.NestedType type, @Nullable MappedFields names) {
      for (int i = 0; i < stored.size(); i++) {
        ParquetField field = stored.get(i);
        Integer id =
            !type.isStructType()
                ? Integer.valueOf(type.fields().get(i).fieldId())
                : names == null ? null : names.id(field.name());
        NestedField wanted = id == null ? null : type.field(id);
        if (numbered && (wanted == null || !Objects.equals(field.id(), id))) {
          throw unfit(
              "its field \""
                  + field.name()
                  + "\" has the id "
                  + field.id()
                  + ", which is not the table's for that name");
        } else if (wanted != null) {
          MappedField mapped = names == null ? null : names.field(wanted.fieldId());
          field(field, wanted, mapped == null ? null : mapped.nestedMapping());
        } else if (type.fields().stream()
            .anyMatch(each -> each.name().equalsIgnoreCase(field.name()))) {
          throw unfit(
              "the table spells its field \""
                  + field.name()
                  + "\" otherwise, so it would be read as null");
        } else {
          skip(field);
        }
      }
    }

    private void skip(ParquetField field) {
      if (field.children().isEmpty()) {
        leaves.add(-1);
      }
      field.children().forEach(this::skip);
    }

    private void field(ParquetField stored, NestedField wanted, @Nullable MappedFields children) {
      Type type = wanted.type();
      boolean fits =
          switch (stored.shape()) {
            case PRIMITIVE -> PrimitiveSql.alwaysFits(requireNonNull(stored.type()), wanted);
            case STRUCT, BARE_STRUCT -> type.isStructType();
            case LIST -> type.isListType();
            case MAP -> type.isMapType();
            case VARIANT -> type.isVariantType();
            case OTHER -> false;
          };
      if (!fits) {
        throw unfit(
            "it has \"%s\" as %s, and the table as %s"
                .formatted(
                    table.schema().findColumnName(wanted.fieldId()), stored.describe(), type));
      }
      present.add(wanted.fieldId());
      ParquetType primitive = stored.type();
      if (type.isVariantType()) {
        skip(stored);
        return;
      } else if (primitive == null) {
        struct(stored.children(), type.asNestedType(), children);
        return;
      }
      leaves.add(wanted.fieldId());
      if (primitive.readAs() != null
          && PrimitiveSql.isPlain(primitive, wanted)
          && !primitive.stored().contains("MILLIS")) {
        exact.add(wanted.fieldId());
      }
    }

    Map<Integer, ByteBuffer> exactOf(@Nullable Map<Integer, ByteBuffer> bounds) {
      return bounds == null ? Map.of() : new HashMap<>(Maps.filterKeys(bounds, exact::contains));
    }

    /** Engines count on a required column: they answer {@code IS NULL} without reading it. */
    void requireValues(FileMetaData footer, Map<Integer, @Nullable Object> folders) {
      for (NestedField column : table.schema().columns()) {
        int leaf = leaves.indexOf(column.fieldId());
        boolean hasValues =
            !present.contains(column.fieldId())
                ? folders.get(column.fieldId()) != null || column.initialDefaultLiteral() != null
                : leaf < 0
                    || footer.getRow_groups().stream().allMatch(group -> hasNoNulls(group, leaf));
        if (column.isRequired() && !hasValues) {
          throw new GatewayException(
              ErrorCode.NOT_NULL_VIOLATION,
              "its statistics do not show a value in every row for the required column \""
                  + column.name()
                  + "\"");
        }
      }
    }
  }

  private static boolean hasNoNulls(RowGroup group, int leaf) {
    Statistics known = group.getColumns().get(leaf).getMeta_data().getStatistics();
    return group.getNum_rows() == 0
        || (known != null && known.isSetNull_count() && known.getNull_count() == 0);
  }
}
