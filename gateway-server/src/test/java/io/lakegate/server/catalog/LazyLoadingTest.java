package io.lakegate.server.catalog;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.lakegate.api.table.TableName;
import io.lakegate.server.TestGateway;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/**
 * A table whose metadata is gone gives a warning whenever it is loaded, which shows when that is.
 */
class LazyLoadingTest {
  @Test
  void loadsOnlyTheTablesThatAreAskedAbout(@TempDir Path folder) throws Exception {
    Logger log = (Logger) LoggerFactory.getLogger("io.lakegate.pipeline.catalog.Inventory");
    ListAppender<ILoggingEvent> loads = new ListAppender<>();
    loads.start();
    log.addAppender(loads);
    try (TestGateway gateway = TestGateway.start(folder);
        Connection db = gateway.connect()) {
      execute(
          db,
          "CREATE SCHEMA shop",
          "CREATE TABLE shop.good (x int)",
          "CREATE TABLE damaged (y int)");
      TableName damaged = new TableName("lake", "public", "damaged");
      String file =
          gateway
              .gateway()
              .lakehouse()
              .state(damaged)
              .orElseThrow()
              .metadata()
              .metadataFileLocation();
      gateway.gateway().lakehouse().refresh(damaged);
      Files.delete(Path.of(file.replaceFirst("^file:", "")));

      assertThat(
              rows(
                  db,
                  "SELECT tablename FROM pg_tables WHERE schemaname <> 'pg_catalog' ORDER BY 1"))
          .containsExactly("damaged", "good");
      assertThat(rows(db, "SELECT 1 FROM information_schema.tables WHERE table_schema = 'public'"))
          .hasSize(1);
      assertThat(rows(db, "SELECT 1 FROM information_schema.columns WHERE table_name = 'good'"))
          .hasSize(1);
      assertThat(rows(db, "SELECT obj_description(oid) FROM pg_class WHERE relname ~ '^(good)$'"))
          .hasSize(1);
      assertThat(
              rows(
                  db,
                  "SELECT attname FROM pg_class c LEFT JOIN pg_attribute a ON c.oid = attrelid WHERE relname IN ('good', 'x') AND relkind = 'r'"))
          .containsExactly("x");
      assertThat(rows(db.getMetaData().getTables(null, "shop", "%", null))).hasSize(1);
      assertThat(rows(db.getMetaData().getColumns(null, "shop", "%", "%"))).hasSize(1);
      assertThat(rows(db.getMetaData().getColumns(null, null, "good", "%"))).hasSize(1);
      assertThat(loads.list).isEmpty();

      assertThat(
              rows(
                  db,
                  "SELECT column_name FROM information_schema.columns WHERE length(column_name) = 1"))
          .containsExactly("x");
      assertThat(loads.list).hasSize(1);
    } finally {
      log.detachAppender(loads);
    }
  }
}
