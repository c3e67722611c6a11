package io.lakegate.compactor;

import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.ForwardingOperations;
import io.lakegate.lake.layout.FileLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What other writers and the catalog can do between a plan and its commit. */
class RewriteCommitTest {
  private static final Runnable NOTHING = () -> {};

  private TestLake lake;
  private DataFile firstFile;
  private RewritePlan plan;

  @BeforeEach
  void planARewrite(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.table().updateProperties().set("commit.retry.min-wait-ms", "1").commit();
    firstFile = lake.appendOrders(0, 10, "eu");
    lake.appendOrders(10, 10, "eu");
    plan =
        lake.plan(
            SortOrder.builderFor(lake.table().schema()).asc("customer").build(),
            new FileLayout(1 << 20, 2048));
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void appendsBeforeAndDuringTheCommitSurvive() {
    lake.appendOrders(20, 5, "us");
    AtomicBoolean raced = new AtomicBoolean();
    Runnable race =
        () -> {
          if (!raced.getAndSet(true)) {
            lake.appendOrders(25, 5, "us");
          }
        };

    RewriteResult result = rewrite(tableWith(race, NOTHING));

    assertThat(lake.read(alwaysTrue())).hasSize(30).doesNotHaveDuplicates();
    assertThat(lake.read(equal("region", "us"))).hasSize(10);
    assertThat(lake.table().currentSnapshot().snapshotId()).isEqualTo(result.snapshotId());
    assertThat(lake.table().sortOrder().isSorted()).isTrue();
  }

  @Test
  void aRenamedTableIsSaidToBeGone() {
    Table table = lake.table();
    Set<Path> files = lake.parquetFiles();
    TableName sales = new TableName("lake", "shop", "sales");
    lake.lake.view().changes().rename(TestLake.NAME, sales);

    assertThatThrownBy(() -> rewrite(table))
        .hasMessageContaining("renamed")
        .isInstanceOfSatisfying(
            GatewayException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNDEFINED_TABLE));
    lake.lake.view().changes().rename(sales, TestLake.NAME);
    assertThat(lake.parquetFiles()).isEqualTo(files);
  }

  @Test
  void aRowDeletedByPositionStaysDeleted() throws IOException {
    Table table = lake.table();
    PositionDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newPositionDeleteWriter(
                TestLake.newFile(table, FileFormat.PARQUET), table.spec(), null);
    try (writer) {
      writer.write(PositionDelete.<Record>create().set(firstFile.location(), 2));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();

    assertConflict();
    assertThat(lake.read(equal("id", 2L))).isEmpty();
  }

  @Test
  void aRowDeletedByEqualityStaysDeleted() throws IOException {
    Table table = lake.table();
    Schema key = table.schema().select("id");
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {1})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(
                TestLake.newFile(table, FileFormat.PARQUET), table.spec(), null);
    try (writer) {
      writer.write(TestLake.row(key, 2L));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();

    rewrite(lake.table());

    assertThat(lake.read(alwaysTrue())).hasSize(19);
    assertThat(lake.read(equal("id", 2L))).isEmpty();
  }

  static Stream<Consumer<Table>> conflictingChanges() {
    return Stream.of(
        table -> table.newDelete().deleteFromRowFilter(alwaysTrue()).commit(),
        table -> table.manageSnapshots().rollbackTo(table.currentSnapshot().parentId()).commit(),
        table -> table.replaceSortOrder().asc("region").commit(),
        table -> table.updateSchema().deleteColumn("region").commit(),
        table -> table.updateProperties().set("format-version", "3").commit());
  }

  @ParameterizedTest
  @MethodSource("conflictingChanges")
  void aChangeThatOutdatesThePlanIsAConflict(Consumer<Table> change) {
    change.accept(lake.table());

    assertConflict();
  }

  @Test
  void aRefusedCommitLeavesNoFiles() {
    Table refusing = tableWith(throwing(new CommitFailedException("busy")), NOTHING);

    lake.assertFailsWithoutATrace(() -> rewrite(refusing), "busy");
  }

  static Stream<RuntimeException> lostReplies() {
    return Stream.of(
        new CommitStateUnknownException(new IOException("connection reset")),
        new CommitFailedException("refused on the client's own retry"),
        new IllegalStateException("503"));
  }

  @ParameterizedTest
  @MethodSource("lostReplies")
  void aCommitThatLandedCountsWhateverTheReply(RuntimeException reply) {
    RewriteResult result = rewrite(tableWith(NOTHING, throwing(reply)));

    assertThat(lake.table().currentSnapshot().snapshotId()).isEqualTo(result.snapshotId());
    assertThat(lake.read(alwaysTrue())).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void filesAreKeptWhileTheCommitMayStillLand() {
    Table silent = tableWith(throwing(new IllegalStateException("timed out on /lake/t")), NOTHING);

    assertThatThrownBy(() -> rewrite(silent))
        .hasMessageNotContaining("/lake/t")
        .isInstanceOfSatisfying(
            GatewayException.class,
            e -> assertThat(e.code()).isEqualTo(ErrorCode.COMMIT_STATE_UNKNOWN));

    assertThat(lake.parquetFiles()).hasSize(3);
    assertThat(lake.read(alwaysTrue())).hasSize(20);
  }

  private void assertConflict() {
    lake.assertFailsWithoutATrace(() -> rewrite(lake.table()), "the table changed");
  }

  private RewriteResult rewrite(Table table) {
    return lake.rewrite(lake.compactor(), table, plan);
  }

  private Table tableWith(Runnable beforeCommit, Runnable afterCommit) {
    BaseTable table = (BaseTable) lake.table();
    return new BaseTable(
        new ForwardingOperations(table.operations()) {
          @Override
          public void commit(TableMetadata base, TableMetadata updated) {
            beforeCommit.run();
            operations.commit(base, updated);
            afterCommit.run();
          }
        },
        table.name());
  }

  private static Runnable throwing(RuntimeException failure) {
    return () -> {
      throw failure;
    };
  }
}
