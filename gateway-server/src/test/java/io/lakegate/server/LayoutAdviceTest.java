package io.lakegate.server;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.cli.TestCli;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayoutAdviceTest {
  private static final String TABLE = "/api/v1/tables/lake.public.visits";

  @Test
  void anOperatorAsksForAdviceSimulatesItAndAppliesIt(@TempDir Path folder) throws Exception {
    try (TestGateway gateway =
            TestGateway.start(
                folder, "maintenance: {policies: {\"*\": {min-reads: 5, statistics: false}}}");
        Connection sql = gateway.connect()) {
      execute(
          sql,
          "CREATE TABLE visits AS SELECT n::bigint * 7919 % 10007 AS page, md5(n::text) AS who"
              + " FROM generate_series(1, 50000) AS g(n)");
      String lookup = "SELECT who FROM visits WHERE page = %s ORDER BY 1";
      for (int page = 1; page <= 6; page++) {
        rows(sql, lookup.formatted(1500 * page));
      }
      List<String> answer = rows(sql, lookup.formatted(4242));
      TestApi ana = TestApi.as("ana", gateway);

      JsonNode advice = ana.get(TABLE + "/layout");
      assertThat(advice.path("verdict").asText()).isEqualTo("change");
      assertThat(advice.at("/recommended/order").asText()).isEqualTo("page");
      assertThat(advice.path("predictedGain").asDouble()).isGreaterThan(5);

      assertThat(
              TestCli.succeeds(
                  gateway,
                  "ana",
                  "simulate",
                  "public.visits",
                  "--order",
                  "zorder(page, who)",
                  "--reads",
                  "2",
                  "--max-size",
                  "1 GB"))
          .contains("today: in the order of arrival", "sorted by zorder(page, who)", "Means of 2 ");
      assertThat(rows(sql, "SELECT name FROM public.visits.refs")).containsExactly("main");

      execute(sql, "CALL system.maintain('public.visits')");
      assertThat(rows(sql, "SELECT kind, layout, realised_gain > 5 FROM system.layout_outcomes"))
          .containsExactly("linear|sorted by page|t");

      execute(
          sql,
          "CALL system.rewrite_data_files(table => 'public.visits', sort_order => 'zorder(page, who)',"
              + " options => map('declare-sort-order', 'true'))");
      assertThat(ana.get(TABLE).at("/design/sortedBy/0").asText()).isEqualTo("zorder(page, who)");
      assertThat(rows(sql, lookup.formatted(4242))).isNotEmpty().isEqualTo(answer);
    }
  }
}
