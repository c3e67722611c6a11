package io.lakegate.lake.write;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Longs;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.worker.Waves;
import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.CurveKey;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.OrderBy;
import io.lakegate.lake.layout.RunName;
import io.lakegate.lake.layout.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * Writes a statement's rows in the layout that their table declares. They come in {@link Waves}
 * that fit in memory, and each is sorted by itself, so no write is too large to follow the layout.
 * Under an order that cannot be produced, the rows stay as they come.
 */
public final class LayoutWriter {
  private static final String WAVE = "lakegate_unsorted";

  /** A wave is held, sorted and encoded at once, beside the query that makes it. */
  private static final int WAVES_IN_MEMORY = 8;

  private static final long SMALLEST_WAVE = 1 << 20;

  /** Low for most rows, so that files come out too large rather than too small. */
  private static final int COMPRESSION = 2;

  private final DuckDbSession session;
  private final Table table;
  private final TableLayout layout;

  public LayoutWriter(DuckDbSession session, Table table) {
    this.session = session;
    this.table = table;
    this.layout = producible(TableLayout.declaredBy(table));
  }

  private static TableLayout producible(TableLayout declared) {
    try {
      OrderBy.clause(declared.order());
      return declared;
    } catch (GatewayException refused) {
      return declared.withOrderOf(TableLayout.ARRIVAL);
    }
  }

  /** Whether the files will be in an order. */
  public boolean sorts() {
    return layout.isOrdered();
  }

  /**
   * As {@link DataFileWriter#write(DuckDbSession, Table, String, WriteOptions)}.
   *
   * @param mostRows that the query can give; {@link Long#MAX_VALUE} if unknown
   */
  public List<DataFile> write(String query, long mostRows) {
    return write(table.schema(), new FileColumns(table.schema()).stored(query), mostRows, false);
  }

  /** As {@link DataFileWriter#write(DuckDbSession, Table, Schema, String, WriteOptions)}. */
  public List<DataFile> writeStored(Schema schema, String query, long mostRows) {
    return write(schema, query, mostRows, true);
  }

  private List<DataFile> write(Schema schema, String query, long mostRows, boolean wraps) {
    if (layout.sameAs(TableLayout.ARRIVAL)) {
      return DataFileWriter.write(session, table, schema, query, WriteOptions.of(table), wraps);
    }
    String rows = new FileColumns(schema).cast(query);
    if (mostRows <= FileLayout.VECTOR_ROWS) {
      // Waves would take longer than so few rows do.
      return sort(schema, "(" + rows + ")", new Waves.Held(mostRows, 0, false), wraps);
    }
    List<DataFile> written = new ArrayList<>();
    try {
      session.beginWaves(rows);
      for (boolean more = true; more; ) {
        Waves.Held wave = session.call(Waves.hold(WAVE, waveBytes()));
        more = wave.more();
        if (wave.rows() > 0) {
          written.addAll(sort(schema, WAVE, wave, wraps));
        }
      }
      session.call(Waves.end());
      return List.copyOf(written);
    } catch (RuntimeException e) {
      written.forEach(file -> TableStorage.discard(table.io(), file.location()));
      throw e;
    }
  }

  private List<DataFile> sort(Schema schema, String rows, Waves.Held wave, boolean wraps) {
    FileLayout.Volume volume =
        new FileLayout.Volume(wave.rows(), wave.bytes() / COMPRESSION, isOnStore());
    FileLayout sizes = FileLayout.ofRun(volume, storedRows(), layout, targetFileSize());
    // Within one small row group there is nothing for a curve or a Bloom filter to skip.
    boolean few = wave.rows() <= FileLayout.VECTOR_ROWS;
    WriteOptions options =
        new WriteOptions(
            sizes.fileSize(),
            sizes.rowGroupRows(),
            layout.order(),
            few ? Set.of() : layout.bloomColumns(),
            sorts() ? RunName.fresh().fileSuffix(layout) : "",
            0);
    Curve curve = few ? null : layout.curve();
    try (CurveKey key =
        curve == null ? null : new CurveKey(session, curve, schema, rows, wave.rows())) {
      String order = key == null ? OrderBy.clause(layout.order()) : " ORDER BY " + key.sql();
      return DataFileWriter.write(session, table, schema, "FROM " + rows + order, options, wraps);
    }
  }

  /**
   * Writes what a change leaves of some files, in their run if they share one. Rows keep their
   * places, unless a sort order says otherwise.
   *
   * @param rows has the schema's columns under their aliases
   * @param places the terms that give the rows' present order
   */
  public List<DataFile> writeCopy(Schema schema, String rows, String places, List<DataFile> old) {
    boolean inOrder =
        layout.order().isSorted() || old.stream().allMatch(file -> layout.isOrderOf(file, table));
    List<Optional<RunName>> runs =
        old.stream().map(file -> RunName.of(file.location())).distinct().toList();
    RunName run = runs.size() == 1 ? runs.get(0).orElseGet(RunName::fresh) : RunName.fresh();
    WriteOptions plain = WriteOptions.of(table);
    WriteOptions options =
        layout.sameAs(TableLayout.ARRIVAL)
            ? plain
            : new WriteOptions(
                plain.targetFileBytes(),
                rowGroupRows(old),
                layout.order(),
                layout.bloomColumns(),
                sorts() && inOrder ? run.fileSuffix(layout) : "",
                Tables.bytes(old));
    String columns =
        schema.columns().stream()
            .map(column -> TableScan.columnAlias(column.fieldId()))
            .collect(joining(", "));
    String order = layout.order().isSorted() ? OrderBy.clause(layout.order()) + "," : " ORDER BY";
    String query = "SELECT %s FROM (%s)%s %s".formatted(columns, rows, order, places);
    return DataFileWriter.write(session, table, schema, query, options);
  }

  /** As for the run that the files were cut from. */
  private int rowGroupRows(List<DataFile> old) {
    long rows = Math.max(1, Tables.rows(old));
    long times = Longs.constrainToRange(storedRows() / rows, 1, FileLayout.FILES);
    FileLayout.Volume run =
        new FileLayout.Volume(times * rows, times * Tables.bytes(old), isOnStore());
    return FileLayout.of(run, layout, targetFileSize()).rowGroupRows();
  }

  /**
   * Each wave makes a file in every partition that it has rows of, so those get larger ones, which
   * spill. A store's files first wait in the spill folder.
   */
  private long waveBytes() {
    DuckDbConfig limits = session.config();
    long inMemory = limits.memoryBytes() / WAVES_IN_MEMORY;
    long onDisk = Math.max(SMALLEST_WAVE, limits.spillBytes() / WAVES_IN_MEMORY);
    if (limits.spillBytes() > 0 && onDisk < inMemory && isOnStore()) {
      return onDisk;
    }
    return table.spec().isPartitioned() ? Math.max(inMemory, onDisk) : inMemory;
  }

  private boolean isOnStore() {
    return LocalFiles.isRemote(table.locationProvider().newDataLocation("any"));
  }

  private long storedRows() {
    Snapshot current = table.currentSnapshot();
    return current == null ? 0 : Tables.count(List.of(current), SnapshotSummary.TOTAL_RECORDS_PROP);
  }

  private @Nullable Long targetFileSize() {
    return PropertyUtil.propertyAsNullableLong(
        table.properties(), TableProperties.WRITE_TARGET_FILE_SIZE_BYTES);
  }
}
