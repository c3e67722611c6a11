package io.lakegate.lake.write;

import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.Row;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;
import org.apache.parquet.io.api.Binary;

/**
 * Adds Parquet's Bloom filters to a finished file. DuckDB writes them only for columns that repeat
 * enough to get a dictionary, while they help most where values hardly repeat.
 */
public final class BloomFilters {
  private static final double FALSE_POSITIVES = 0.01;
  private static final int MAX_BYTES = 1 << 20;
  private static final int ROWS_AT_ONCE = 1 << 20;

  private final DuckDbSession session;
  private final FileColumns columns;
  private final List<NestedField> wanted;
  private final BlockSplitBloomFilter hasher = new BlockSplitBloomFilter(0);

  /** A filter that waits for its place in the file. */
  private record Pending(ColumnMetaData chunk, ByteArrayOutputStream bytes) {}

  BloomFilters(DuckDbSession session, Table table, FileColumns columns, Set<Integer> more) {
    Set<Integer> asked = askedFor(table);
    this.session = session;
    this.columns = columns;
    this.wanted =
        table.schema().columns().stream()
            .filter(column -> asked.contains(column.fieldId()) || more.contains(column.fieldId()))
            .filter(column -> supports(column.type()))
            .toList();
  }

  public static boolean supports(Type type) {
    return switch (type.typeId()) {
      case INTEGER, LONG, STRING, UUID -> true;
      default -> false;
    };
  }

  /** The top-level columns for which the table's own properties enable a filter. */
  public static Set<Integer> askedFor(Table table) {
    Map<String, String> properties = table.properties();
    return table.schema().columns().stream()
        .filter(column -> supports(column.type()))
        .filter(
            column ->
                Boolean.parseBoolean(
                    properties.get(
                        TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX
                            + column.name())))
        .map(NestedField::fieldId)
        .collect(Collectors.toSet());
  }

  /** The size of one row group's filter. Some readers take only a power of two. */
  public static int bytesFor(long distinctValues) {
    int bytes =
        BlockSplitBloomFilter.optimalNumOfBits(Math.max(1, distinctValues), FALSE_POSITIVES) / 8;
    return Math.min(MAX_BYTES, Integer.highestOneBit(2 * bytes - 1));
  }

  /** Puts the filters between the file's last row group and its footer. */
  void addTo(Path file, String source, FileMetaData footer) throws IOException {
    if (wanted.isEmpty()) {
      return;
    }
    List<Pending> filters = new ArrayList<>();
    for (NestedField column : wanted) {
      build(column, source, footer, filters);
    }
    long position = footer.getRow_groups().stream().mapToLong(ParquetSplitter::end).max().orElse(0);
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
        OutputStream out =
            new BufferedOutputStream(
                Channels.newOutputStream(channel.truncate(position).position(position)))) {
      for (Pending filter : filters) {
        filter.chunk().setBloom_filter_offset(position);
        filter.chunk().setBloom_filter_length(filter.bytes().size());
        filter.bytes().writeTo(out);
        position += filter.bytes().size();
      }
      ParquetFooter.write(footer, out);
    }
  }

  private void build(NestedField column, String source, FileMetaData footer, List<Pending> filters)
      throws IOException {
    List<RowGroup> groups = footer.getRow_groups();
    long firstRow = 0;
    for (int next = 0; next < groups.size(); ) {
      List<RowGroup> batch = new ArrayList<>();
      int rows = 0;
      while (next < groups.size() && rows < ROWS_AT_ONCE) {
        batch.add(groups.get(next));
        rows += (int) groups.get(next++).getNum_rows();
      }
      long[] hashes = hashes(column, source, firstRow, rows);
      int from = 0;
      for (RowGroup group : batch) {
        int to = from + (int) group.getNum_rows();
        filters.add(
            new Pending(
                chunk(footer, group, column), filter(Arrays.copyOfRange(hashes, from, to))));
        from = to;
      }
      firstRow += rows;
    }
  }

  /** A null is left as the hash 0, which at worst is one more false positive. */
  private long[] hashes(NestedField column, String source, long firstRow, int rows) {
    String name = columns.reference(column.fieldId()).orElseThrow();
    Type.TypeID type = column.type().typeId();
    String value =
        switch (type) {
          case STRING -> "encode(" + name + ")";
          case UUID -> "unhex(replace(CAST(" + name + " AS VARCHAR), '-', ''))";
          default -> name;
        };
    long[] hashes = new long[rows];
    session.query(
        "SELECT file_row_number, %s FROM %s WHERE file_row_number BETWEEN %s AND %s AND %s IS NOT NULL"
            .formatted(value, source, firstRow, firstRow + rows - 1, name),
        row -> {
          hashes[(int) (row.getLong(1) - firstRow)] = hash(type, row);
          return true;
        });
    return hashes;
  }

  private long hash(Type.TypeID type, Row row) {
    return switch (type) {
      case INTEGER -> hasher.hash(row.getInt(2));
      case LONG -> hasher.hash(row.getLong(2));
      default -> hasher.hash(Binary.fromConstantByteArray(row.getBytes(2)));
    };
  }

  private static ByteArrayOutputStream filter(long[] hashes) throws IOException {
    long[] distinct = LongStream.of(hashes).sorted().distinct().toArray();
    BlockSplitBloomFilter filter = new BlockSplitBloomFilter(bytesFor(distinct.length));
    LongStream.of(distinct).forEach(filter::insertHash);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Util.writeBloomFilterHeader(
        new BloomFilterHeader(
            filter.getBitsetSize(),
            BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
            BloomFilterHash.XXHASH(new XxHash()),
            BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
        out);
    filter.writeTo(out);
    return out;
  }

  private static ColumnMetaData chunk(FileMetaData footer, RowGroup group, NestedField column) {
    return group
        .getColumns()
        .get(ParquetFooter.leafIds(footer).indexOf(column.fieldId()))
        .getMeta_data();
  }
}
