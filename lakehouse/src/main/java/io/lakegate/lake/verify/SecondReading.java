package io.lakegate.lake.verify;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.write.FileColumns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Files;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What came of reading a file both with DuckDB and with Iceberg's Java reader, value by value.
 *
 * @param differing a column in which the two disagree, if there is one
 * @param unread the columns that the Java reader cannot read, for their type or their codec
 */
public record SecondReading(@Nullable NestedField differing, List<NestedField> unread) {
  private static final Logger LOG = LoggerFactory.getLogger(SecondReading.class);

  /** The Java reader holds a row group of the columns that it reads in the heap. */
  private static final long BYTES_AT_ONCE = 64 << 20;

  /**
   * Compares the start of a file.
   *
   * @param parquet the Parquet file that DuckDB reads for it
   * @param relation DuckDB's SQL for the file's rows, deleted ones included
   */
  public static SecondReading of(
      DuckDbSession session,
      Table table,
      DataFile file,
      InputFile parquet,
      String relation,
      List<NestedField> columns,
      long rows) {
    Path staged = session.stagingFile();
    try {
      String aliases =
          columns.stream()
              .map(column -> TableScan.columnAlias(column.fieldId()))
              .collect(joining(", "));
      FileColumns.copy(
          session,
          new Schema(columns),
          "SELECT " + aliases + " FROM " + relation + " LIMIT " + rows,
          staged);
      InputFile duckDb = Files.localInput(staged.toFile());
      int rowGroups = file.splitOffsets() == null ? 1 : Math.max(1, file.splitOffsets().size());
      try {
        JavaRows java = JavaRows.parquet(table, file, parquet);
        List<NestedField> readable = columns.stream().filter(java::canRead).toList();
        List<NestedField> unread = new ArrayList<>(columns);
        unread.removeAll(readable);
        int step = file.fileSizeInBytes() / rowGroups > BYTES_AT_ONCE ? 1 : readable.size();
        NestedField differing = null;
        for (int i = 0; i < readable.size() && differing == null; i += step) {
          differing = differing(session, java, duckDb, readable.subList(i, i + step), rows);
        }
        return new SecondReading(differing, unread);
      } catch (RuntimeException | LinkageError e) {
        session.throwIfStopped();
        LOG.warn("Iceberg's Java reader cannot check {}: {}", file.location(), e.toString());
        return new SecondReading(null, columns);
      }
    } finally {
      LocalFiles.deleteQuietly(staged);
    }
  }

  private static @Nullable NestedField differing(
      DuckDbSession session,
      JavaRows java,
      InputFile duckDb,
      List<NestedField> columns,
      long rows) {
    Schema schema = new Schema(columns);
    try (CloseableIterable<Record> ours = JavaRows.asWritten(duckDb, schema);
        CloseableIterable<Record> theirs = java.read(schema)) {
      Iterator<Record> found = ours.iterator();
      Iterator<Record> expected = theirs.iterator();
      for (long row = 0; row < rows && (found.hasNext() || expected.hasNext()); row++) {
        session.throwIfStopped();
        if (found.hasNext() != expected.hasNext()) {
          return columns.get(0);
        }
        Record left = found.next();
        Record right = expected.next();
        for (int i = 0; i < columns.size(); i++) {
          if (!Objects.equals(left.get(i), right.get(i))) {
            return columns.get(i);
          }
        }
      }
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
