package io.lakegate.server.admin;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanAndSavingsTest {
  private static final String CONFIG =
      """
      result-cache: {enabled: true}
      engines: {local: {type: duckdb, price: {per-hour: 3600}}}
      maintenance:
        interval: 1d
        policies:
          "*": {keep-snapshots-for: 0s, keep-snapshots: 1, price-per-hour: 3600, price-per-tb-month: 23}
      """;
  private static final String LOOKUP = "SELECT max(note) FROM t WHERE k = 7";

  @Test
  void thePlanSaysWhatThenHappensAndTheSavingsShowIt(@TempDir Path folder) throws SQLException {
    try (TestGateway gateway = TestGateway.start(folder, CONFIG);
        Connection ana = gateway.connect();
        Connection bob = gateway.connect("bob", "lakegate")) {
      execute(ana, "CREATE TABLE t (k int, note text)", "CREATE TABLE healthy AS SELECT 1 AS k");
      for (int i = 0; i < 5; i++) {
        execute(ana, "INSERT INTO t SELECT i, md5(random()::text) FROM generate_series(1, 8000) i");
      }
      List<String> planned =
          rows(
              ana,
              "SELECT table_name, bytes_rewritten FROM system.maintenance_plan WHERE operation = 'compact'");
      assertThat(rows(ana, "SELECT count(*) FROM system.maintenance_events")).containsExactly("0");

      execute(ana, LOOKUP, LOOKUP);
      execute(
          ana,
          "CALL system.rewrite_data_files(table => 'public.t', strategy => 'sort', sort_order => 'k',"
              + " options => map('target-file-size-bytes', '32768', 'rewrite-all', 'true'))",
          LOOKUP);
      assertThat(rows(ana, "SELECT table_name, bytes_before FROM system.maintenance_events"))
          .isEqualTo(planned);
      assertThat(
              rows(
                  ana,
                  "SELECT table_name, bytes_freed FROM system.maintenance_plan WHERE operation = 'expire_snapshots'"))
          .isEqualTo(planned);

      String savings =
          "SELECT source, sign(sum(saved)), sign(sum(spent)), sign(sum(bytes)) FROM system.savings GROUP BY 1 ORDER BY 1";
      assertThat(rows(ana, savings))
          .containsExactly("cache|1|0|1", "layout|1|1|1", "routing|0|0|0", "storage|-1|0|-1");
      execute(ana, "CALL system.expire_snapshots(table => 'public.t', older_than => now())");
      assertThat(rows(ana, savings)).contains("storage|1|1|1");
      assertThat(rows(bob, savings)).isEmpty();
    }
  }
}
