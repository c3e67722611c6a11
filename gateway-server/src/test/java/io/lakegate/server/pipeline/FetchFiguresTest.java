package io.lakegate.server.pipeline;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.lakegate.lake.Service;
import io.lakegate.lake.catalog.SpoilingProxy;
import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the gateway says that it fetches from real MinIO, beside what a proxy sees. */
@Tag("services")
class FetchFiguresTest {
  private static final Pattern DATA_RANGE =
      Pattern.compile("(?is)^GET \\S+\\.parquet .*range: bytes=(\\d+)-(\\d+)");
  private static final String REPORT = "SELECT store, sum(id) FROM shop.events GROUP BY 1";
  private static final String CONFIG =
      """
      catalogs: {lake: {type: jdbc, properties: {%s}}}
      endpoints: {lakegate: {}, capped: {guards: {max-scan: 8 MB}}}
      file-cache: {dir: %s}
      """;

  @TempDir Path folder;

  private TestGateway start(Service minio, SpoilingProxy proxy, String cache) {
    Map<String, String> properties = new HashMap<>(minio.s3Properties());
    properties.put("s3.endpoint", proxy.url());
    properties.put("uri", "jdbc:sqlite:" + folder.resolve("catalog.db"));
    properties.put("warehouse", "s3://lake/warehouse");
    String yaml =
        properties.entrySet().stream()
            .map(entry -> entry.getKey() + ": \"" + entry.getValue() + "\"")
            .collect(joining(", "));
    return TestGateway.start(folder, CONFIG.formatted(yaml, cache));
  }

  /** The sizes of the ranges of data files that were asked for since the last call. */
  private static LongSummaryStatistics fetched(SpoilingProxy proxy) {
    LongSummaryStatistics ranges =
        proxy.requests().stream()
            .map(DATA_RANGE::matcher)
            .filter(Matcher::find)
            .mapToLong(range -> Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)) + 1)
            .summaryStatistics();
    proxy.requests().clear();
    return ranges;
  }

  private static String[] explain(Connection connection, String sql) throws SQLException {
    return rows(connection, "EXPLAIN ROUTE " + sql).get(0).split("\\|", -1);
  }

  @Test
  void plansGuardsAndHistoryCountWhatIsFetchedAndTimingsOutliveARestart() throws Exception {
    try (Service minio = Service.start("minio", folder);
        SpoilingProxy proxy = new SpoilingProxy(minio.port())) {
      String learnt;
      try (TestGateway gateway = start(minio, proxy, "first");
          Connection ana = gateway.connect()) {
        execute(
            ana,
            "CREATE SCHEMA shop",
            "CREATE TABLE shop.events AS SELECT g AS id, g % 10 AS store, md5(g::text) AS a,"
                + " md5('b' || g) AS b FROM generate_series(1, 400000) g");
        rows(ana, "SELECT 1");
        learnt = explain(ana, "SELECT 1")[6];
      }
      try (TestGateway gateway = start(minio, proxy, "second");
          Connection capped = gateway.connect("bob", "capped")) {
        assertThat(explain(capped, "SELECT 1")[6]).isEqualTo(learnt);
        assertFails(capped, "SELECT max(a), max(b) FROM shop.events", "53400", "would scan");
        assertThat(fetched(proxy).getSum()).isLessThan(100_000);

        String[] plan = explain(capped, REPORT);
        assertThat(rows(capped, REPORT)).hasSize(10);
        LongSummaryStatistics seen = fetched(proxy);
        assertThat(Long.parseLong(plan[8])).isCloseTo(seen.getSum(), withinPercentage(10));
        assertThat(Long.parseLong(plan[9])).isEqualTo(seen.getCount());
        assertThat(
                rows(
                    capped,
                    "SELECT fetched_bytes, fetch_requests FROM system.queries WHERE sql = '"
                        + REPORT
                        + "'"))
            .containsExactly(seen.getSum() + "|" + seen.getCount());
        assertThat(explain(capped, REPORT)).endsWith("0", "0");

        assertThat(rows(capped, "SELECT * FROM shop.events LIMIT 3")).hasSize(3);
        assertThat(fetched(proxy).getSum()).isBetween(1L, 8L << 20);
      }
    }
  }
}
