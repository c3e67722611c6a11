package io.lakegate.compactor;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.FilterSql;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.CurveKey;
import io.lakegate.lake.layout.OrderBy;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.scan.FileOutline;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.WriteOptions;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Files;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;

/**
 * Writes a few row groups in a layout to the spill folder, to learn how well each column compresses
 * in it. A sample is too sparse to show that, and it can change a column's size tenfold.
 */
public final class TrialWrite {
  private static final int MAX_ROW_GROUPS = 24;
  private static final String ROWS = "lakegate_trial";

  private TrialWrite() {}

  /** The files that the rows which meet a filter would make. None of them is kept. */
  public static List<FileOutline> of(
      DuckDbSession session,
      TableFiles table,
      PartitionFiles partition,
      ScanFilter filter,
      TableLayout layout,
      int rowGroupRows) {
    Schema schema = table.table().schema();
    long limit = (long) MAX_ROW_GROUPS * rowGroupRows;
    session.execute(
        "CREATE OR REPLACE TEMP TABLE %s AS SELECT * FROM %s WHERE %s LIMIT %s"
            .formatted(
                ROWS,
                ReaderSql.relation(session, table.table(), RowSample.scanned(partition).files()),
                FilterSql.of(filter, schema),
                limit));
    session.releaseFiles();
    Scratch scratch = new Scratch(session);
    Table target = Tables.over(new StaticTableOperations(table.metadata(), scratch, scratch), ROWS);
    WriteOptions options =
        new WriteOptions(Long.MAX_VALUE, rowGroupRows, SortOrder.unsorted(), Set.of(), "", 0);
    Curve curve = layout.curve();
    List<DataFile> files;
    try (CurveKey key = curve == null ? null : new CurveKey(session, curve, schema, ROWS, limit)) {
      String orderBy = key == null ? OrderBy.clause(layout.order()) : " ORDER BY " + key.sql();
      files =
          DataFileWriter.write(session, target, schema, "SELECT * FROM " + ROWS + orderBy, options);
    }
    try {
      FileOutline.Reader reader = new FileOutline.Reader(schema);
      return files.stream().map(file -> reader.fromFooter(file, scratch)).toList();
    } finally {
      files.forEach(file -> scratch.deleteFile(file.location()));
    }
  }

  /** Storage in the session's spill folder, which is cleared after a crash. */
  @SuppressWarnings("serial") // Iceberg's interfaces are serializable, but this one stays here.
  private static final class Scratch implements FileIO, LocationProvider {
    private final DuckDbSession session;

    Scratch(DuckDbSession session) {
      this.session = session;
    }

    @Override
    public String newDataLocation(String name) {
      return session.stagingFile().toString();
    }

    @Override
    public String newDataLocation(PartitionSpec spec, StructLike partition, String name) {
      return newDataLocation(name);
    }

    @Override
    public InputFile newInputFile(String path) {
      return Files.localInput(path);
    }

    @Override
    public OutputFile newOutputFile(String path) {
      return Files.localOutput(path);
    }

    @Override
    public void deleteFile(String path) {
      LocalFiles.deleteQuietly(LocalFiles.path(path));
    }
  }
}
