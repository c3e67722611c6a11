package io.lakegate.lake.write;

import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.layout.OrderTerm;
import io.lakegate.lake.sort.ExternalSort;
import io.lakegate.lake.sort.SortJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.parquet.format.SchemaElement;

/** The gateway's side of an {@link ExternalSort}: a query's rows as a series of local files. */
public final class SortedFiles implements AutoCloseable {
  private final String name = "sort_" + UUID.randomUUID().toString().replace("-", "");
  private final DuckDbSession session;
  private final FileColumns columns;
  private final Path spillFile;

  SortedFiles(DuckDbSession session, FileColumns columns) {
    this.session = session;
    this.columns = columns;
    this.spillFile = session.stagingFile();
  }

  /** Whether these columns of the table can be written with {@link WriteOptions#sortedBy}. */
  public static boolean canWrite(Table table, Schema schema) {
    return Compression.of(table.properties()).codec().equals("zstd")
        && schema.columns().stream().allMatch(column -> canWrite(column.type()));
  }

  private static boolean canWrite(Type type) {
    return switch (type.typeId()) {
      case STRUCT, LIST, MAP, VARIANT, GEOMETRY, GEOGRAPHY, UNKNOWN -> false;
      default -> true;
    };
  }

  /** Runs the query to its end. */
  void sort(String query, WriteOptions options, Compression compression, long rowGroupBytes)
      throws IOException {
    DuckDbConfig config = session.config();
    SortJob job =
        new SortJob(
            schema(),
            compression.level().isPresent() ? compression.level().getAsInt() : null,
            options.targetFileBytes(),
            options.rowGroupRows(),
            rowGroupBytes,
            config.threads(),
            config.memoryBytes(),
            config.spillBytes() > 0 ? config.spillBytes() : Long.MAX_VALUE,
            spillFile.toString());
    session.call(ExternalSort.begin(name, job));
    session.query(
        "SELECT bool_or(%s(%s, %s)) FROM (%s)"
            .formatted(
                name, OrderTerm.bytes(options.sortKeys()), columns.checked(), columns.cast(query)),
        row -> true);
  }

  /** Taken from an empty file of DuckDB's, so that the two writers cannot differ in it. */
  private List<SchemaElement> schema() throws IOException {
    Path empty = session.stagingFile();
    try {
      columns.writeEmpty(session, empty);
      return ParquetFooter.readSchema(empty);
    } finally {
      LocalFiles.deleteQuietly(empty);
    }
  }

  /** Writes the next file, and says whether rows are left. */
  boolean writeNext(Path file) {
    return session.call(ExternalSort.write(name, file.toString()));
  }

  @Override
  public void close() {
    session.tidy(ExternalSort.end(name));
    LocalFiles.deleteQuietly(spillFile);
  }
}
