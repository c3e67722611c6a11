package io.lakegate.loadtest;

import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.loadtest.EventQueries.Query;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.parquet.ParquetBloomRowGroupFilter;
import org.apache.iceberg.parquet.ParquetMetricsRowGroupFilter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.MessageType;

/**
 * Counts what queries must read of real files: footers, Bloom filters and column chunks. What is
 * skipped is decided by Iceberg's own filters, so the count owes nothing to the advisor's model.
 */
final class BytesRead {
  private BytesRead() {}

  /** The mean of the queries. */
  static double of(Table table, List<DataFile> files, List<Query> queries) throws IOException {
    Schema schema = table.schema();
    double bytes = 0;
    for (DataFile file : files) {
      try (ParquetFileReader reader =
              ParquetFileReader.open(new LocalInputFile(LocalFiles.path(file.location())));
          SeekableInputStream in = table.io().newInputFile(file).newStream()) {
        int footer = ParquetFooter.encoded(in, file).available();
        for (Query query : queries) {
          if (new InclusiveMetricsEvaluator(schema, query.filter()).eval(file)) {
            bytes += footer + rowGroups(reader, schema, query);
          }
        }
      }
    }
    return bytes / queries.size();
  }

  private static long rowGroups(ParquetFileReader reader, Schema schema, Query query) {
    MessageType type = reader.getFileMetaData().getSchema();
    ParquetMetricsRowGroupFilter bounds = new ParquetMetricsRowGroupFilter(schema, query.filter());
    ParquetBloomRowGroupFilter bloom = new ParquetBloomRowGroupFilter(schema, query.filter());
    long bytes = 0;
    for (BlockMetaData group : reader.getRowGroups()) {
      if (bounds.shouldRead(type, group)) {
        long probed = 0;
        long projected = 0;
        for (ColumnChunkMetaData chunk : group.getColumns()) {
          String column = chunk.getPath().toDotString();
          if (query.ranges().stream()
              .anyMatch(r -> r.column().equals(column) && r.from() == r.to())) {
            probed += Math.max(0, chunk.getBloomFilterLength());
          }
          if (EventQueries.PROJECTED.contains(column) || query.columns().contains(column)) {
            projected += chunk.getTotalSize();
          }
        }
        boolean read =
            probed == 0 || bloom.shouldRead(type, group, reader.getBloomFilterDataReader(group));
        bytes += probed + (read ? projected : 0);
      }
    }
    return bytes;
  }
}
