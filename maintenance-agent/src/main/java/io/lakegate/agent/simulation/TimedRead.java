package io.lakegate.agent.simulation;

import static java.util.stream.Collectors.joining;

import io.lakegate.agent.layout.PartitionReach;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.TableScan;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.FilterSql;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.scan.IcebergFilters;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;

/**
 * One recorded read, run for real: its filter and its columns, on the files that pruning leaves.
 *
 * @param checksum of the rows that it found, whatever their order
 */
record TimedRead(int files, long rows, String checksum, long nanos) {
  static TimedRead run(DuckDbSession session, TableFiles table, QueryEvent.Read read) {
    Schema schema = table.table().schema();
    InclusiveMetricsEvaluator bounds =
        new InclusiveMetricsEvaluator(schema, IcebergFilters.toExpression(read.filter(), schema));
    List<DataFile> files =
        new PartitionReach(table)
            .partitions(read.filter()).stream()
                .flatMap(partition -> partition.files().stream())
                .filter(bounds::eval)
                .toList();
    String projected =
        schema.columns().stream()
            .filter(column -> read.projectedColumns().contains(column.fieldId()))
            .map(column -> ", " + TableScan.columnAlias(column.fieldId()))
            .collect(joining());
    String sql =
        "SELECT count(*), coalesce(sum(hash(hash(0%s))), 0) FROM %s WHERE %s"
            .formatted(
                projected,
                ReaderSql.relation(session, table.table(), schema, files, table.deletesOf(files)),
                FilterSql.of(read.filter(), schema));
    long start = System.nanoTime();
    TimedRead done =
        session
            .query(
                sql,
                row ->
                    new TimedRead(
                        files.size(),
                        row.getLong(1),
                        String.valueOf(row.getObject(2)),
                        System.nanoTime() - start))
            .get(0);
    session.releaseFiles();
    return done;
  }

  boolean foundTheSameAs(TimedRead other) {
    return rows == other.rows && checksum.equals(other.checksum);
  }
}
