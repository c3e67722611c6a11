package io.lakegate.compactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.duckdb.DuckDb;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.write.DataFileWriter;
import io.lakegate.lake.write.WriteOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class CompactorLimitsTest {
  private static final long MEMORY = 256_000_000;
  private static final int ROWS = 1_200_000;

  /** Some 400 MB of rows: the same sort fails without room to spill, and can be stopped midway. */
  @Test
  void aSortLargerThanMemorySpills(@TempDir Path folder) {
    try (TestLake lake = new TestLake(folder)) {
      load(lake);
      SortOrder order = SortOrder.builderFor(lake.table().schema()).asc("customer").build();
      RewritePlan plan = lake.plan(order, new FileLayout(1 << 20, 8192));
      Path spill = folder.resolve("spill");
      Compactor cramped = new Compactor(lake.lake, new CompactorLimits(MEMORY, 2, 1 << 20), spill);
      Compactor roomy = new Compactor(lake.lake, new CompactorLimits(MEMORY, 2, 1L << 32), spill);

      lake.assertFailsWithoutATrace(() -> lake.rewrite(cramped, lake.table(), plan), "max-spill");

      Cancellation shutdown = new Cancellation();
      CompletableFuture<Void> stopper =
          CompletableFuture.runAsync(
              () -> {
                await()
                    .pollInterval(Duration.ofMillis(5))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> spill.toFile().list().length > 0);
                shutdown.cancel("shutting down");
              });
      lake.assertFailsWithoutATrace(
          () -> roomy.rewrite(TestLake.NAME, lake.table(), plan, shutdown), "shutting down");
      stopper.join();

      RewriteResult result = lake.rewrite(roomy, lake.table(), plan);
      assertThat(result.added().stream().mapToLong(file -> file.recordCount()).sum())
          .isEqualTo(ROWS);
      assertThat(lake.read(Expressions.equal("customer", 77))).hasSize(ROWS / 1000);
      assertThat(spill.resolve("0")).isEmptyDirectory();
    }
  }

  private static void load(TestLake lake) {
    DuckDbConfig config =
        new DuckDbConfig(1L << 30, 2, lake.folder.resolve("load"), 0, lake.lake.localFolders());
    Table table = lake.table();
    String rows =
        "SELECT i, i * 7919 % 1000, i || repeat('x', 300) FROM range(" + ROWS + ") AS t(i)";
    try (DuckDb database = DuckDb.open(config);
        DuckDbSession session = database.session(new Cancellation())) {
      var append = table.newFastAppend();
      DataFileWriter.write(session, table, rows, WriteOptions.of(table))
          .forEach(append::appendFile);
      append.commit();
    }
  }
}
