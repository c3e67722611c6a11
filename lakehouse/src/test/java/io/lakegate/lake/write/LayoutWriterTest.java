package io.lakegate.lake.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.LakeTest;
import io.lakegate.lake.TestLake;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.lake.layout.RunName;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class LayoutWriterTest extends LakeTest {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "a", Types.LongType.get()),
          Types.NestedField.optional(3, "text", Types.StringType.get()));

  private final TableName name = lake.create(SCHEMA, PartitionSpec.unpartitioned(), Map.of());

  private List<DataFile> insert(String query) {
    try (DuckDbSession session = lake.duckDb.session(new Cancellation())) {
      lake.lakehouse
          .view()
          .appendTo(name)
          .write(
              table ->
                  new LayoutWriter(session, table)
                      .write(query, query.startsWith("VALUES") ? 3 : Long.MAX_VALUE));
    }
    return lake.files(name);
  }

  /** More than one wave of them. */
  private static String wideRows(String id) {
    return "SELECT %s, hash(i) %% 1000, repeat('x', 2000) FROM range(40000) t(i)".formatted(id);
  }

  private static String read(DataFile file) {
    return "read_parquet(%s, hive_partitioning = false)"
        .formatted(DuckDbSql.pathPattern(LocalFiles.path(file.location()).toString()));
  }

  @Test
  void aFewRowsAreSortedAndSaySo() {
    lake.table(name).replaceSortOrder().desc("a", NullOrder.NULLS_FIRST).commit();

    List<DataFile> files = insert("VALUES (1, 5, 'x'), (2, NULL, 'y'), (3, 7, 'z')");

    assertThat(files).extracting(DataFile::sortOrderId).containsExactly(1);
    assertThat(lake.query("SELECT id FROM " + read(files.get(0)))).containsExactly("2", "3", "1");
  }

  @Test
  void manyRowsAreSortedInRunsThatFitInMemory() {
    lake.table(name).replaceSortOrder().asc("a").commit();

    List<DataFile> files = insert(wideRows("i"));

    assertThat(files.stream().map(file -> RunName.of(file.location()).orElseThrow()).distinct())
        .hasSize(2);
    for (DataFile file : files) {
      assertThat(lake.query("SELECT a FROM " + read(file)).stream().map(Long::valueOf)).isSorted();
    }
    assertThat(lake.query("SELECT count(*), count(DISTINCT f1) FROM " + lake.relation(name)))
        .containsExactly("40000|40000");
  }

  @Test
  void aBadRowInALaterWaveLeavesNoFile() {
    Table table = lake.table(name);
    table.replaceSortOrder().asc("a").commit();

    assertThatThrownBy(() -> insert(wideRows("nullif(i, 39999)"))).hasMessageContaining("null");

    assertThat(TestLake.filesUnder(table.location() + "/data")).isEmpty();
  }

  @Test
  void aCurveKeepsRowsCloseInBothColumns() {
    lake.table(name).updateProperties().set("lakegate.layout.curve", "hilbert-1-2").commit();

    List<DataFile> files = insert("SELECT i // 256, i % 256, '' FROM range(65536) t(i)");

    assertThat(files).allMatch(file -> file.location().endsWith(".hilbert-1-2.parquet"));
    assertThat(
            lake.query(
                "SELECT max(id) - min(id) < 128, max(a) - min(a) < 128 FROM (FROM %s LIMIT 2048)"
                    .formatted(read(files.get(0)))))
        .containsExactly("true|true");
  }

  @Test
  void anOrderThatCannotBeProducedIsNotClaimed() {
    lake.table(name).replaceSortOrder().asc(Expressions.bucket("a", 4)).commit();

    assertThat(insert("VALUES (1, 5, 'x')")).extracting(DataFile::sortOrderId).containsExactly(0);
  }
}
