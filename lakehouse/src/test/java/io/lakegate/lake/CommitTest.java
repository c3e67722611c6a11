package io.lakegate.lake;

import static io.lakegate.lake.TestLake.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.ForwardingOperations;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.commit.Commit;
import io.lakegate.lake.write.WriteOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;

class CommitTest extends LakeTest {
  private static final NestedField ID = NestedField.optional(1, "id", Types.IntegerType.get());

  private static long write(WriteTarget target, Runnable beforeCommit, List<DataFile> written) {
    return target.write(
        table -> {
          written.addAll(lake.write(table, "SELECT 1", WriteOptions.of(table)));
          beforeCommit.run();
          return written;
        });
  }

  private static void assertRejected(
      ErrorCode code, String text, WriteTarget target, Runnable meanwhile) {
    List<DataFile> written = new ArrayList<>();
    assertFails(code, text, () -> write(target, meanwhile, written));
    assertThat(LocalFiles.path(written.get(0).location())).doesNotExist();
  }

  private static TableDefinition definition(TableName name) {
    return new TableDefinition(
        name,
        new TableSchema(List.of(new TableColumn(1, "id", DataType.INTEGER, false))),
        List.of(),
        Map.of());
  }

  @Test
  void concurrentInsertsFromTwoProcessesAllLand() throws Exception {
    TableName name = lake.create(ID);
    ExecutorService threads = Executors.newFixedThreadPool(12);
    try (TestLake other = new TestLake(lake.folder)) {
      List<Future<Long>> inserts =
          IntStream.range(0, 36)
              .mapToObj(
                  i ->
                      threads.submit(() -> (i % 6 == 0 ? other : lake).insert(name, "SELECT " + i)))
              .toList();
      for (Future<Long> insert : inserts) {
        assertThat(insert.get()).isOne();
      }
    } finally {
      threads.shutdown();
    }

    assertThat(lake.javaRows(name, Expressions.alwaysTrue())).hasSize(36).doesNotHaveDuplicates();
    assertThat(lake.table(name).snapshots()).hasSize(36);
  }

  @Test
  void anInsertFailsCleanlyWhenItsTableChanges() {
    Map<String, Consumer<TableName>> changes =
        Map.of(
            "columns changed",
                name ->
                    lake.table(name)
                        .updateSchema()
                        .allowIncompatibleChanges()
                        .requireColumn("id")
                        .commit(),
            "replaced",
                name ->
                    lake.catalog()
                        .buildTable(LakeCatalog.identifier(name), lake.table(name).schema())
                        .replaceTransaction()
                        .commitTransaction(),
            "was replaced",
                name -> {
                  lake.lakehouse.dropTables(List.of(name), false);
                  lake.lakehouse.createTable(definition(name), false);
                });
    changes.forEach(
        (text, change) -> {
          TableName name = lake.create(ID);
          lake.insert(name, "SELECT 0");
          assertRejected(
              ErrorCode.COMMIT_CONFLICT,
              text,
              lake.lakehouse.view().appendTo(name),
              () -> change.accept(name));
        });
    TableName dropped = lake.create(ID);
    assertRejected(
        ErrorCode.UNDEFINED_TABLE,
        "does not exist",
        lake.lakehouse.view().appendTo(dropped),
        () -> lake.lakehouse.dropTables(List.of(dropped), false));
  }

  @Test
  void createTableAsIsAllOrNothing() {
    TableName name = lake.newName();
    write(
        lake.lakehouse.newTable(definition(name)),
        () -> assertThat(lake.lakehouse.load(name)).isEmpty(),
        new ArrayList<>());
    assertThat(lake.rows(name)).containsExactly("1");
    assertThat(lake.table(name).snapshots()).hasSize(1);

    TableName raced = lake.newName();
    assertRejected(
        ErrorCode.DUPLICATE_TABLE,
        "already exists",
        lake.lakehouse.newTable(definition(raced)),
        () -> lake.lakehouse.createTable(definition(raced), false));
    assertThat(lake.rows(raced)).isEmpty();

    SchemaName schema = new SchemaName("lake", "brief");
    lake.lakehouse.createSchema(schema, false);
    assertRejected(
        ErrorCode.UNDEFINED_SCHEMA,
        "brief",
        lake.lakehouse.newTable(definition(new TableName("lake", "brief", "t"))),
        () -> lake.lakehouse.dropSchema(schema, false, false));
  }

  @Test
  void aCommitWhoseReplyIsLostKeepsItsFilesAndCountsOnce() {
    for (RuntimeException reply :
        List.of(
            new CommitStateUnknownException(new IOException("reset")),
            new CommitFailedException("conflict"),
            new UncheckedIOException(new IOException("reset")))) {
      TableName name = lake.create(ID);
      WriteTarget target =
          faulty(
              name,
              () -> {},
              () -> {
                throw reply;
              });

      assertThat(write(target, () -> {}, new ArrayList<>())).isOne();
      assertThat(lake.javaRows(name, Expressions.alwaysTrue())).as("after %s", reply).hasSize(1);
    }
  }

  @Test
  void aCommitThatMayStillLandKeepsItsFiles() {
    List<DataFile> written = new ArrayList<>();
    WriteTarget target =
        faulty(
            lake.create(ID),
            () -> {
              throw new CommitStateUnknownException(new IOException("timed out"));
            },
            () -> {});

    assertFails(
        ErrorCode.COMMIT_STATE_UNKNOWN, "may or may not", () -> write(target, () -> {}, written));
    assertThat(LocalFiles.path(written.get(0).location())).exists();
  }

  private static TableOperations around(BaseTable table, Runnable before, Runnable after) {
    return new ForwardingOperations(table.operations()) {
      @Override
      public void commit(TableMetadata base, TableMetadata updated) {
        before.run();
        operations.commit(base, updated);
        after.run();
      }
    };
  }

  @Test
  void aTableThatIsDroppedBeforeTheReplyKeepsTheFilesThatLandedInIt() {
    for (boolean replaced : List.of(false, true)) {
      TableName name = lake.create(ID);
      List<DataFile> written = new ArrayList<>();
      WriteTarget target =
          faulty(
              name,
              () -> {},
              () -> {
                lake.lakehouse.dropTables(List.of(name), false);
                if (replaced) {
                  lake.lakehouse.createTable(definition(name), false);
                }
                throw new CommitFailedException("refused on the client's own retry");
              });
      assertFails(
          ErrorCode.COMMIT_STATE_UNKNOWN, "may or may not", () -> write(target, () -> {}, written));
      assertThat(LocalFiles.path(written.get(0).location())).exists();
    }
  }

  @Test
  void aChangeThatMayHaveLandedIsNotSentAgain() {
    Commit commit = new Commit(lake.table(lake.create(ID)).io());
    assertThatThrownBy(
            () ->
                commit.attempt(
                    () -> {
                      throw new UncheckedIOException(new IOException("reset"));
                    },
                    () -> Commit.Outcome.ABSENT))
        .isInstanceOf(CommitStateUnknownException.class);
    assertThatThrownBy(() -> commit.attempt(() -> {}, () -> Commit.Outcome.ABSENT))
        .hasMessageContaining("must not be sent again");
    assertThat(commit.outcome()).isEqualTo(Commit.Outcome.UNKNOWN);
  }

  /** An insert through the real catalog, with faults just before and after the commit itself. */
  private static WriteTarget faulty(TableName name, Runnable before, Runnable after) {
    LakeCatalog real = lake.lakehouse.catalog("lake").source();
    LakeCatalog faulty =
        (LakeCatalog)
            Proxy.newProxyInstance(
                LakeCatalog.class.getClassLoader(),
                new Class<?>[] {LakeCatalog.class},
                (proxy, method, arguments) ->
                    method.getName().equals("load")
                        ? real.load(name)
                            .map(table -> new BaseTable(around(table, before, after), table.name()))
                        : method.invoke(real, arguments));
    FileCache files = new FileCache(new FileCacheConfig(lake.folder.resolve("unused"), 0));
    OpenCatalog catalog = new OpenCatalog(faulty, files, Duration.ZERO, Clock.systemUTC());
    return new Lakehouse(Map.of("lake", catalog), files, Clock.systemUTC()).view().appendTo(name);
  }
}
