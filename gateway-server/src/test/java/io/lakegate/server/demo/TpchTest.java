package io.lakegate.server.demo;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.lakegate.server.TestGateway;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The queries and their answers at scale 0.01 are those that ship with Trino's generator. */
@Tag("slow")
class TpchTest {
  private static final double SCALE = 0.01;
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
  private static final String ADAPTIVE =
      """
      maintenance:
        mode: adaptive
        interval: 100ms
        quiet-for: 0s
        policies: {lake.tpch.lineitem: {min-reads: 300, target-file-size: 128 KB}}
      """;

  @Test
  void allQueriesAreRightBeforeAndAfterTheAgentResorts(@TempDir Path folder) throws Exception {
    Instant start = Instant.now();
    try (TestGateway gateway = TestGateway.start(folder, ADAPTIVE);
        Connection connection = gateway.connect()) {
      try (TpchLoader loader =
          new TpchLoader(gateway.gateway().lakehouse(), folder.resolve("data"), SCALE)) {
        loader.loadOtherTables();
        loader.loadLineItems(30, done -> {});
      }
      execute(connection, "SET search_path = tpch");

      checkAllQueries(connection);
      assertThat(rows(connection, "SELECT count(*) FROM tpch.lineitem.files"))
          .containsExactly("30");

      Lookups.ofLineItems("lineitem", "l_partkey", 2000).run(connection, 300);
      Resort resort = Resort.await(connection, "lineitem", start, Duration.ofMinutes(2));
      assertThat(resort.sortKey()).startsWith("l_partkey");

      checkAllQueries(connection);
    }
  }

  private static void checkAllQueries(Connection connection) {
    SoftAssertions all = new SoftAssertions();
    for (int number = 1; number <= 22; number++) {
      String name = "q" + number;
      all.assertThatCode(() -> check(connection, name)).as(name).doesNotThrowAnyException();
    }
    all.assertAll();
  }

  private static void check(Connection connection, String name) throws Exception {
    List<String> expected = resource(name + ".result").lines().skip(1).toList();

    List<String> actual = rows(connection, inPostgresDialect(resource(name + ".sql")));

    assertThat(actual).hasSameSizeAs(expected);
    for (int row = 0; row < expected.size(); row++) {
      String[] want = expected.get(row).split("\\|");
      String[] got = actual.get(row).split("\\|");
      assertThat(got).hasSameSizeAs(want);
      for (int column = 0; column < want.length; column++) {
        checkCell(got[column].strip(), want[column].strip());
      }
    }
  }

  /** Trino rounds averages and quotients to fewer places than PostgreSQL, but to at least two. */
  private static void checkCell(String got, String want) {
    if (NUMBER.matcher(want).matches()) {
      BigDecimal number = new BigDecimal(want);
      int places = Math.min(Math.max(number.scale(), 2), 10);
      assertThat(new BigDecimal(got)).isCloseTo(number, within(BigDecimal.valueOf(5, places + 1)));
    } else {
      assertThat(got).isEqualTo(want);
    }
  }

  /** Query 15 defines a view, which TPC-H allows to be written as a common table expression. */
  private static String inPostgresDialect(String sql) {
    return sql.replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)");
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/" + name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
    }
  }
}
