package io.lakegate.compactor;

import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.verify.ManifestEvidence;
import io.lakegate.lake.write.DataFileWriter;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The misreads are planted below the checksum, so that both of its sides agree on them. */
@Tag("slow")
class ReadCheckTest {
  private static final int ROWS = 1500;

  private TestLake lake;

  @BeforeEach
  void open(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.evolve(
        schema ->
            schema
                .addColumn("score", Types.DoubleType.get())
                .addColumn("s", Types.StructType.of(optional(1, "a", Types.LongType.get())))
                .addColumn("tags", Types.ListType.ofOptional(1, Types.LongType.get())));
  }

  @AfterEach
  void close() {
    lake.close();
  }

  private DataFile append(long first, FileFormat format) {
    Schema schema = lake.table().schema();
    Schema struct = new Schema(schema.findType("s").asStructType().fields());
    return lake.append(
        LongStream.range(first, first + ROWS)
            .mapToObj(
                id ->
                    TestLake.row(
                        schema,
                        id,
                        id % 7 == 0 ? null : (int) id,
                        "a region with a long name, é" + id,
                        id % 9 == 0 ? Double.NaN : id % 3 * (id % 2 - 0.5),
                        id % 5 == 0 ? null : TestLake.row(struct, id),
                        List.of(id)))
            .toList(),
        format);
  }

  /** Row 1400 lies beyond the sample, so there only the manifests can raise the doubt. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          id       | if(f1 = 1400, -f1, f1) AS f1
          id       | if(f1 = 1499, 1400, f1) AS f1
          customer | if(f1 = 1401, NULL, f2) AS f2
          customer | if(f1 = 1400, 5, f2) AS f2
          region   | if(f1 = 1400, 'something else', f3) AS f3
          region   | if(f1 = 1400, 'A', f3) AS f3
          score    | if(f1 = 1400, 'NaN'::DOUBLE, f4) AS f4
          score    | if(f1 = 1404, 1, f4) AS f4
          s        | if(f1 = 1401, NULL, f5) AS f5
          s        | coalesce(f5, {a: NULL}) AS f5
          customer | if(f1 = 3, 4, f2) AS f2
          tags     | if(f1 = 3, [], f7) AS f7
          """)
  void aMisreadIsNotCommitted(String column, String misread) {
    append(0, FileFormat.PARQUET);

    lake.assertFailsWithoutATrace(
        () -> rewrite(sql -> "(SELECT * REPLACE (" + misread + ") FROM " + sql + ")"),
        "Iceberg's own reader finds other values in column \"" + column + "\"");
  }

  @Test
  void eachSchemaOfFileIsSampled() {
    lake.table()
        .updateProperties()
        .set(TableProperties.DEFAULT_WRITE_METRICS_MODE, "none")
        .commit();
    append(0, FileFormat.PARQUET);
    lake.evolve(schema -> schema.renameColumn("region", "area"));
    append(ROWS, FileFormat.PARQUET);

    for (int id : List.of(1, ROWS + 1)) {
      lake.assertFailsWithoutATrace(
          () ->
              rewrite(
                  sql -> "(SELECT * REPLACE (if(f1 = " + id + ", 0, f2) AS f2) FROM " + sql + ")"),
          "column \"customer\"");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "full, truncate(2), PARQUET",
    "truncate(2), full, PARQUET",
    "none, full, PARQUET",
    "counts, none, PARQUET",
    "full, full, ORC",
    "full, full, AVRO"
  })
  void ordinaryMetricsRaiseNoDoubt(String before, String after, FileFormat format) {
    lake.table()
        .updateProperties()
        .set(TableProperties.DEFAULT_WRITE_METRICS_MODE, before)
        .commit();
    DataFile first = append(0, format);
    lake.evolve(schema -> schema.updateColumn("customer", Types.LongType.get()));
    lake.evolve(schema -> schema.addColumn("later", Types.StringType.get()));
    DataFile second = lake.append(List.of(TestLake.row(lake.table().schema(), -1L)));
    lake.table().updateProperties().set(TableProperties.DEFAULT_WRITE_METRICS_MODE, after).commit();
    List<Record> rows = lake.read(alwaysTrue());

    RewriteResult result = rewrite(UnaryOperator.identity());

    assertThat(
            ManifestEvidence.doubted(lake.table().schema(), List.of(first, second), result.added()))
        .isEmpty();
    assertThat(lake.read(alwaysTrue())).hasSameSizeAs(rows).containsAll(rows.subList(0, 20));
  }

  @Test
  void wrongMetricsAreOverruledBySecondReading() {
    DataFile lying = withWrongBounds(append(0, FileFormat.PARQUET));

    RewriteResult result = rewrite(UnaryOperator.identity());

    assertThat(ManifestEvidence.doubted(lake.table().schema(), List.of(lying), result.added()))
        .extracting(Types.NestedField::name)
        .containsExactly("id");
    assertThat(lake.read(alwaysTrue())).hasSize(ROWS);
  }

  @Test
  void brotliIsReadASecondTimeToo() {
    append(0, FileFormat.PARQUET);
    lake.table().updateProperties().set(TableProperties.PARQUET_COMPRESSION, "brotli").commit();
    rewrite(UnaryOperator.identity());

    assertThat(rewrite(UnaryOperator.identity()).added()).hasSize(1);
    lake.assertFailsWithoutATrace(
        () -> rewrite(sql -> "(SELECT * REPLACE (-f1 AS f1) FROM " + sql + ")"),
        "Iceberg's own reader finds other values in column \"id\"");
  }

  private DataFile withWrongBounds(DataFile file) {
    Map<Integer, ByteBuffer> five = Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), 5L));
    DataFile lying =
        DataFiles.builder(lake.table().spec())
            .copy(file)
            .withMetrics(new Metrics(file.recordCount(), null, null, null, null, five, five))
            .build();
    lake.table().newDelete().deleteFile(file).commit();
    lake.table().newAppend().appendFile(lying).commit();
    return lying;
  }

  private RewriteResult rewrite(UnaryOperator<String> reading) {
    RewritePlan plan = lake.plan(SortOrder.unsorted(), new FileLayout(1 << 20, 8192));
    try (Rewrite rewrite = new Rewrite(lake.table(), plan, DataFileWriter::write, reading)) {
      rewrite.write(
          new DuckDbConfig(
              256L << 20, 1, lake.folder.resolve("spill"), 0, lake.lake.localFolders()),
          true,
          new Cancellation(),
          share -> {});
      return rewrite.commit();
    }
  }
}
