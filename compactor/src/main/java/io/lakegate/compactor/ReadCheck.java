package io.lakegate.compactor;

import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.scan.ParquetColumns;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.verify.ManifestEvidence;
import io.lakegate.lake.verify.SecondReading;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a rewrite read its files right, which the checksum cannot, since both of its sides
 * come through one reader. One serves a whole rewrite, from any thread.
 */
public final class ReadCheck {
  private static final int SAMPLE_ROWS = 1000;

  /** The least to load among the files that fill a sample, or else the one that comes closest. */
  private static final Comparator<Input> BEST_SAMPLE =
      Comparator.comparingLong((Input input) -> -Math.min(SAMPLE_ROWS, input.file().recordCount()))
          .thenComparingLong(input -> input.file().fileSizeInBytes());

  private record Input(DataFile file, PlannedFile planned) {}

  /** Files that are read the same way. */
  private record Kind(@Nullable ParquetColumns columns, int specId) {}

  private final Table table;
  private final UnaryOperator<String> reading;
  private final Set<Kind> sampled = ConcurrentHashMap.newKeySet();

  /** For a table that stays at one state. */
  public ReadCheck(Table table) {
    this(table, UnaryOperator.identity());
  }

  /**
   * For a table that stays at one state.
   *
   * @param reading what the rewrite does to the SQL that reads files
   */
  ReadCheck(Table table, UnaryOperator<String> reading) {
    this.table = table;
    this.reading = reading;
  }

  /**
   * Throws unless the files that were written hold what the old ones do.
   *
   * @param planned the old files, as {@link ReaderSql#relationOf} has read them
   */
  public void verify(
      DuckDbSession session,
      List<DataFile> old,
      List<PlannedFile> planned,
      List<DataFile> written) {
    List<NestedField> doubted = ManifestEvidence.doubted(table.schema(), old, written);
    Map<Kind, Input> samples = new HashMap<>();
    for (int i = 0; i < old.size(); i++) {
      Input input = new Input(old.get(i), planned.get(i));
      if (!doubted.isEmpty()) {
        settle(session, input, doubted);
      }
      samples.merge(
          new Kind(input.planned().columns(), input.file().specId()),
          input,
          BinaryOperator.minBy(BEST_SAMPLE));
    }
    samples.forEach(
        (kind, input) -> {
          if (sampled.add(kind)) {
            compare(session, input, table.schema().columns(), SAMPLE_ROWS);
          }
        });
  }

  /** Either the manifests or the reader is wrong, and a second reading of every row says which. */
  private void settle(DuckDbSession session, Input input, List<NestedField> doubted) {
    List<NestedField> unread = compare(session, input, doubted, input.file().recordCount());
    if (!unread.isEmpty()) {
      throw RowDigest.mismatch(
          "the values read in column \""
              + unread.get(0).name()
              + "\" contradict the manifests' counts or bounds, and Iceberg's own reader cannot"
              + " read it to say which is right");
    }
  }

  /** Returns the columns that could not be compared. */
  private List<NestedField> compare(
      DuckDbSession session, Input input, List<NestedField> columns, long rows) {
    SecondReading second =
        SecondReading.of(
            session,
            table,
            input.file(),
            ReaderSql.parquet(session, table, input.planned()),
            reading.apply(
                ReaderSql.relationOf(
                    session, table, table.schema(), List.of(input.planned()), List.of())),
            columns,
            rows);
    session.releaseFiles();
    NestedField differing = second.differing();
    if (differing != null) {
      throw RowDigest.mismatch(
          "Iceberg's own reader finds other values in column \"" + differing.name() + "\"");
    }
    return second.unread();
  }
}
