package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * All 99 TPC-DS queries give the same rows on DuckDB and on PostgreSQL. Trino, which takes minutes
 * over them, gets every third, or all with {@code -Dlakegate.trino-step=1}.
 */
@Tag("services")
class TpcdsTest {
  private static final Set<Integer> IN_TWO_PARTS = Set.of(14, 23, 24, 39);
  private static final int TRINO_STEP = Integer.getInteger("lakegate.trino-step", 3);

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void everyQueryAgrees(@TempDir Path folder) throws Exception {
    try (RealPostgres server = RealPostgres.start();
        Connection postgres = server.connect();
        TrinoGateway gateway = TrinoGateway.start(folder);
        Connection local = gateway.on("local");
        Connection trino = gateway.on("cluster")) {
      TpcdsData.load(gateway.lakehouse(), folder.resolve("spill"), local, postgres);
      // Left to itself, PostgreSQL takes minutes over the queries that join a WITH query to itself.
      TestGateway.execute(postgres, "SET enable_nestloop = off");
      List<String> differences = new ArrayList<>();
      int withRows = 0;
      for (String name : names()) {
        String sql = withoutAliasInOrder(query(name));
        Answer expected = Answer.of(postgres, sql);
        // At this scale two queries divide by zero, and must do so everywhere.
        if (expected.error() != null && !expected.error().equals("22012")) {
          differences.add(name + " on PostgreSQL: " + expected.message());
          continue;
        }
        withRows += expected.rows() == null || expected.rows().isEmpty() ? 0 : 1;
        Answer.of(local, sql)
            .differenceFrom(expected, false)
            .ifPresent(how -> differences.add(name + " on DuckDB: " + how));
        if (names().indexOf(name) % TRINO_STEP == 0) {
          Answer.of(trino, sql)
              .differenceFrom(expected, false)
              .ifPresent(how -> differences.add(name + " on Trino: " + how));
        }
      }
      assertThat(differences).isEmpty();
      assertThat(withRows).as("queries that find rows at this scale").isGreaterThan(60);
    }
  }

  static List<String> names() {
    return IntStream.rangeClosed(1, 99)
        .boxed()
        .flatMap(
            number ->
                IN_TWO_PARTS.contains(number)
                    ? Stream.of("q" + number + "a", "q" + number + "b")
                    : Stream.of("q" + number))
        .toList();
  }

  /**
   * The texts are those of Spark's tests, which the build unpacks, respelt for PostgreSQL. The last
   * LIMIT goes, since engines may keep different rows of a tie.
   */
  static String query(String name) {
    return Resources.text("tpcds/" + name + ".sql")
        .replace('`', '"')
        .replaceAll("(?i)interval (\\d+ days?)", "interval '$1'")
        .replaceAll("c_last_review_date\\b", "c_last_review_date_sk")
        .replaceAll("(?i)\\s+limit 100\\s*$", "");
  }

  /** In PostgreSQL an expression of ORDER BY cannot name an output column. */
  private static String withoutAliasInOrder(String sql) {
    Matcher hierarchy =
        Pattern.compile("(?i)(grouping\\(\\w+\\) \\+ grouping\\(\\w+\\)) AS lochierarchy")
            .matcher(sql);
    return hierarchy.find() ? sql.replace("WHEN lochierarchy", "WHEN " + hierarchy.group(1)) : sql;
  }
}
