package io.lakegate.lake.write;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.duckdb.StoredValues;
import io.lakegate.lake.duckdb.worker.Waves;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.parquet.format.FileMetaData;

/**
 * Writes the rows of a DuckDB query as data files of a table's current schema and partition spec.
 *
 * <p>DuckDB first writes all rows to one file, in order. If they span partitions, they are
 * regrouped through a temporary table and written again. Files over the target size are then cut
 * up. Files for other storage go through this in {@link Waves}, each of which is uploaded while the
 * next is written, so that the local disk never holds all of them. Rows that are to be sorted come
 * as {@link SortedFiles} instead, which have the right size already.
 */
public final class DataFileWriter {

  private static final String REGROUPED = "lakegate_regrouped";
  private static final String UNLIMIT_OPERATORS = "RESET SESSION operator_memory_limit";
  private static final long ROW_GROUPS_PER_THREAD = 8;
  private static final long MIN_ROW_GROUP_BYTES = 8 << 20;
  private static final long USUAL_WAVE_BYTES = 256 << 20;
  private static final long MIN_WAVE_BYTES = 1 << 20;
  private static final long WAVES_PER_SPILL = 16;

  /** A file goes on growing for a moment after its rows have ended. */
  private static final double WAVE_FILL = 0.9;

  /** Values that repeat less often than this compress better, and sooner, without a dictionary. */
  private static final int ROWS_PER_DICTIONARY_ENTRY = 16;

  /** The rows of one partition, as a range of row ids in the temporary table. */
  private record Run(StructLike partition, long first, long last) {}

  private final DuckDbSession session;
  private final Table table;
  private final WriteOptions options;
  private final PartitionSpec spec;
  private final FileColumns columns;
  private final PartitionKeys keys;
  private final Compression compression;
  private final BloomFilters bloomFilters;
  private final Map<Path, String> locations = new HashMap<>();
  private final Set<Path> staged = new HashSet<>();
  private final Uploads uploads;
  private final List<DataFile> written = new ArrayList<>();

  private DataFileWriter(
      DuckDbSession session, Table table, Schema schema, WriteOptions options, boolean wraps) {
    this.session = session;
    this.table = table;
    this.options = options;
    this.spec = table.spec();
    this.columns = new FileColumns(schema);
    this.uploads = new Uploads(table.io(), session::throwIfStopped);
    this.keys = new PartitionKeys(spec, columns, wraps);
    this.compression = Compression.of(table.properties());
    this.bloomFilters = new BloomFilters(session, table, columns, options.bloomColumns());
  }

  /**
   * Returns files that are safely stored, but not committed. After a failure none is left. Within a
   * partition, the files and their rows keep the query's order.
   *
   * @param query gives every column of the table by position, in a type that casts to the column's
   */
  public static List<DataFile> write(
      DuckDbSession session, Table table, String query, WriteOptions options) {
    return new DataFileWriter(session, table, table.schema(), options, false)
        .write(new FileColumns(table.schema()).stored(query));
  }

  /**
   * Writes rows that come from the table's files: with values {@linkplain StoredValues as stored},
   * and perhaps with more columns than the table has, to keep the ids of rows.
   *
   * @param schema the table's, or that and the {@link ReaderSql#LINEAGE} columns
   */
  public static List<DataFile> write(
      DuckDbSession session, Table table, Schema schema, String query, WriteOptions options) {
    return write(session, table, schema, query, options, true);
  }

  static List<DataFile> write(
      DuckDbSession session,
      Table table,
      Schema schema,
      String query,
      WriteOptions options,
      boolean wraps) {
    return new DataFileWriter(session, table, schema, options, wraps).write(query);
  }

  private List<DataFile> write(String query) {
    if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED, "encrypted tables cannot be written yet");
    }
    try {
      writeAll(query);
      return List.copyOf(written);
    } catch (IOException | RuntimeException e) {
      discard();
      throw StorageErrors.translate(
          e instanceof IOException io ? new UncheckedIOException(io) : (RuntimeException) e);
    }
  }

  /** Computes and checks the rows as {@link #write} does, and stores none. */
  public static void check(DuckDbSession session, Table table, String query) {
    FileColumns columns = new FileColumns(table.schema());
    session.query(
        "SELECT max(hash(COLUMNS(*))) FROM (" + columns.checkedRows(columns.stored(query)) + ")",
        row -> true);
  }

  private void discard() {
    uploads.discard();
    locations.keySet().forEach(LocalFiles::deleteQuietly);
  }

  private void writeAll(String query) throws IOException {
    if (!options.sortKeys().isEmpty()) {
      writeSorted(query);
    } else if (options.expectedBytes() <= mostStaged()
        || session.reachable(table.locationProvider().newDataLocation("any")).isPresent()) {
      store(copy(columns.checkedRows(query)));
    } else {
      // Handing rows from one statement to another makes the writing about half as dear again.
      writeInWaves(query);
    }
    uploads.awaitAll();
    for (Path folder : locations.keySet().stream().map(LocalFiles::parent).distinct().toList()) {
      LocalFiles.sync(folder);
    }
    session.throwIfStopped();
  }

  private void writeSorted(String query) throws IOException {
    try (SortedFiles files = new SortedFiles(session, columns)) {
      files.sort(query, options, compression, rowGroupBytes());
      for (boolean more = true; more; ) {
        Path file = newFile();
        more = files.writeNext(file);
        store(file);
      }
    }
  }

  private void writeInWaves(String query) throws IOException {
    limitOperators();
    session.beginWaves(columns.cast(query));
    String rows = columns.checkedRows("FROM " + Waves.ROWS);
    for (boolean more = true; more; ) {
      Path file = newFile();
      more = session.call(Waves.write(copy(rows, file), file.toString(), waveBytes()));
      store(file);
    }
    session.call(Waves.end());
    session.execute(UNLIMIT_OPERATORS);
  }

  private long mostStaged() {
    long spill = session.config().spillBytes();
    return Math.max(MIN_WAVE_BYTES, spill > 0 ? spill / WAVES_PER_SPILL : USUAL_WAVE_BYTES);
  }

  /** Each wave makes a file in every partition that it has rows of, so those get the largest. */
  private long waveBytes() {
    double target = (double) options.targetFileBytes();
    double wholeFiles = target * Math.max(2, Math.ceil(USUAL_WAVE_BYTES / target));
    double most = (double) mostStaged();
    return (long) (WAVE_FILL * (spec.isPartitioned() ? most : Math.min(most, wholeFiles)));
  }

  private void store(Path all) throws IOException {
    List<StructLike> partitions =
        spec.isPartitioned()
            ? session.query(
                "SELECT DISTINCT " + keys.list() + " FROM " + source(all) + " LIMIT 2", keys::read)
            : List.of(new PartitionData(spec.partitionType()));
    if (partitions.isEmpty()) {
      Files.delete(all);
    } else if (partitions.size() == 1) {
      finish(all, partitions.get(0));
    } else {
      for (Run run : regroup(all)) {
        finish(
            copy(
                "SELECT "
                    + columns.list()
                    + " FROM "
                    + REGROUPED
                    + " WHERE rowid BETWEEN "
                    + run.first()
                    + " AND "
                    + run.last()),
            run.partition());
      }
      session.execute("DROP TABLE " + REGROUPED);
    }
  }

  private List<Run> regroup(Path all) throws IOException {
    session.execute(
        "CREATE OR REPLACE TEMP TABLE "
            + REGROUPED
            + " AS SELECT "
            + columns.list()
            + " FROM "
            + source(all)
            + " ORDER BY "
            + keys.list()
            + ", file_row_number");
    Files.delete(all);
    return session.query(
        "SELECT "
            + keys.list()
            + ", min(rowid) AS first_row, max(rowid), count(*) FROM "
            + REGROUPED
            + " GROUP BY ALL ORDER BY "
            + (keys.size() + 1),
        row -> {
          Run run =
              new Run(keys.read(row), row.getLong(keys.size() + 1), row.getLong(keys.size() + 2));
          if (run.last() - run.first() + 1 != row.getLong(keys.size() + 3)) {
            throw new IllegalStateException("DuckDB did not keep a partition's rows together");
          }
          return run;
        });
  }

  private Path copy(String rows) {
    Path file = newFile();
    limitOperators();
    session.execute(copy(rows, file));
    session.execute(UNLIMIT_OPERATORS);
    return file;
  }

  /** Left to itself, a sort plans on all of the memory, and then runs out instead of spilling. */
  private void limitOperators() {
    session.execute(
        "SET SESSION operator_memory_limit = '" + session.config().memoryBytes() / 2 + "B'");
  }

  private String copy(String rows, Path file) {
    return "COPY ("
        + rows
        + ") TO "
        + DuckDbSql.string(file.toString())
        + " (FORMAT parquet, FIELD_IDS "
        + columns.fieldIds()
        + ", "
        + compression.copyOptions()
        + ", ROW_GROUP_SIZE "
        + options.rowGroupRows()
        + ", DICTIONARY_SIZE_LIMIT "
        + options.rowGroupRows() / ROWS_PER_DICTIONARY_ENTRY
        + ", ROW_GROUP_SIZE_BYTES "
        + rowGroupBytes()
        + ", WRITE_BLOOM_FILTER false, USE_TMP_FILE false)";
  }

  /** Each thread holds several row groups uncompressed, so wide rows must close one early. */
  private long rowGroupBytes() {
    long share =
        session.config().memoryBytes() / (ROW_GROUPS_PER_THREAD * session.config().threads());
    return Math.min(
        Math.max(share, MIN_ROW_GROUP_BYTES),
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT));
  }

  /** Partition values stay out of the path: the manifest has them, and any text may be one. */
  private Path newFile() {
    String location =
        table
            .locationProvider()
            .newDataLocation(UUID.randomUUID() + options.fileSuffix() + ".parquet");
    Path file = session.reachable(location).orElse(null);
    if (file == null) {
      file = session.stagingFile();
      staged.add(file);
    }
    try {
      LocalFiles.createFolders(LocalFiles.parent(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    locations.put(file, location);
    return file;
  }

  private void finish(Path whole, StructLike partition) throws IOException {
    long most = options.sortKeys().isEmpty() ? options.targetFileBytes() : Long.MAX_VALUE;
    for (Path file : ParquetSplitter.split(whole, most, this::newFile)) {
      session.throwIfStopped();
      ParquetTypes.restore(session, file, columns.schema());
      FileMetaData footer = ParquetFooter.read(file);
      if (footer.getNum_rows() == 0) {
        Files.delete(file);
        continue;
      }
      bloomFilters.addTo(file, source(file), footer);
      DataFiles.Builder builder =
          DataFiles.builder(spec)
              .withPath(requireNonNull(locations.get(file)))
              .withFormat(FileFormat.PARQUET)
              .withFileSizeInBytes(Files.size(file))
              .withMetrics(FileMetrics.of(table, columns, footer, session, source(file)))
              .withSplitOffsets(
                  footer.getRow_groups().stream().map(ParquetSplitter::start).toList())
              .withSortOrder(options.sortOrder());
      written.add((spec.isPartitioned() ? builder.withPartition(partition) : builder).build());
      if (staged.contains(file)) {
        uploads.start(file, requireNonNull(locations.get(file)));
      } else {
        LocalFiles.sync(file);
      }
    }
  }

  private static String source(Path file) {
    return "read_parquet("
        + DuckDbSql.pathPattern(file.toString())
        + ", hive_partitioning = false, can_have_nan = true)";
  }
}
