package io.lakegate.loadtest;

import static java.util.Objects.requireNonNull;

import io.lakegate.lake.catalog.ParquetFooter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;

/**
 * Counts what a lookup of line items by part must read on any storage: the footer of each file
 * whose bounds hold the key, and its columns in each row group whose bounds do.
 */
final class LookupBytes {
  static final String KEY = "l_partkey";

  private static final Set<String> COLUMNS =
      Set.of(KEY, "l_orderkey", "l_quantity", "l_extendedprice", "l_shipdate");

  private final long keys;
  private final Map<String, Double> byFile = new HashMap<>();

  /** Keys go from 1 up to {@code keys}. */
  LookupBytes(long keys) {
    this.keys = keys;
  }

  /** The mean over all keys. */
  double of(Table table) throws IOException {
    double bytes = 0;
    for (DataFile file : StoreLake.files(table)) {
      if (!byFile.containsKey(file.location())) {
        byFile.put(file.location(), of(table, file));
      }
      bytes += requireNonNull(byFile.get(file.location()));
    }
    return bytes;
  }

  private double of(Table table, DataFile file) throws IOException {
    try (SeekableInputStream in = table.io().newInputFile(file).newStream()) {
      InputStream encoded = ParquetFooter.encoded(in, file);
      int id = table.schema().findField(KEY).fieldId();
      double bytes =
          encoded.available()
              * share(
                  requireNonNull(file.lowerBounds().get(id)),
                  requireNonNull(file.upperBounds().get(id)));
      FileMetaData footer = Util.readFileMetaData(encoded);
      int key = ParquetFooter.leafIds(footer).indexOf(id);
      for (RowGroup group : footer.getRow_groups()) {
        Statistics bounds = group.getColumns().get(key).getMeta_data().getStatistics();
        long selected =
            group.getColumns().stream()
                .map(ColumnChunk::getMeta_data)
                .filter(chunk -> COLUMNS.contains(chunk.getPath_in_schema().get(0)))
                .mapToLong(ColumnMetaData::getTotal_compressed_size)
                .sum();
        bytes +=
            (double) selected * share(bounds.bufferForMin_value(), bounds.bufferForMax_value());
      }
      return bytes;
    }
  }

  private double share(ByteBuffer lower, ByteBuffer upper) {
    Long first = Conversions.fromByteBuffer(Types.LongType.get(), lower);
    Long last = Conversions.fromByteBuffer(Types.LongType.get(), upper);
    return (double) (last - first + 1) / (double) keys;
  }
}
