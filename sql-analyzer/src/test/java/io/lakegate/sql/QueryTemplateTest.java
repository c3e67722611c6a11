package io.lakegate.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.analyzer.QueryTemplate;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTemplateTest {
  private static final Map<DataType, List<Object>> VALUES =
      Map.of(
          DataType.SMALLINT,
          List.of(5L, -32768L, "7"),
          DataType.INTEGER,
          List.of(5L, 0L, 40_000L, -2147483648L),
          DataType.BIGINT,
          List.of(5L, 1L << 40, Long.MIN_VALUE),
          DataType.TEXT,
          List.of("ab", "", "ab  ", "longer than the column", "it's 100%"),
          DataType.varchar(0),
          List.of("ab", "ab  ", "longer than the column"),
          DataType.numeric(38, 2),
          List.of(new BigDecimal("5.00"), new BigDecimal("5.125")),
          DataType.DOUBLE,
          List.of(5.0, Double.NaN, 0.1),
          DataType.DATE,
          List.of(LocalDate.of(2024, 1, 1), "today", "9999-12-31"),
          DataType.TIMESTAMP,
          List.of("2024-01-01", "2024-03-10 02:30:00.5", "now"),
          DataType.TIMESTAMPTZ,
          List.of("2024-01-01", "2024-03-10 02:30:00+09", "now"));

  private final Lake lake =
      new Lake()
          .in("America/New_York")
          .with(
              "t",
              List.of(
                  new Column("small", DataType.SMALLINT),
                  new Column("big", DataType.BIGINT),
                  new Column("words", DataType.TEXT),
                  new Column("short", DataType.varchar(3)),
                  new Column("padded", DataType.character(3)),
                  new Column("amount", DataType.numeric(12, 2)),
                  new Column("due", DataType.DATE),
                  new Column("placed", DataType.TIMESTAMP),
                  new Column("paid", DataType.TIMESTAMPTZ)));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM t WHERE %s = $1",
        "SELECT count(*) FROM t WHERE NOT ($1 < %s) OR big = 3",
        "SELECT 1 FROM t JOIN orders ON big = id WHERE t.%s BETWEEN $1 AND $1"
      })
  void givesWhatAFullAnalysisGives(String form) {
    int templates = 0;
    for (String column : "small big words short padded amount due placed paid".split(" ")) {
      String sql = form.formatted(column);
      for (var entry : VALUES.entrySet()) {
        List<DataType> types = List.of(entry.getKey());
        QueryTemplate template = template(sql, types, entry.getValue().get(0)).orElse(null);
        if (template != null) {
          templates++;
          for (Object value : entry.getValue()) {
            assertThat(template.with(lake.context(), List.of(value)))
                .as("%s with %s %s", sql, types, value)
                .contains(lake.analyze(sql, types, List.of(value)));
          }
        }
      }
    }
    assertThat(templates).isGreaterThanOrEqualTo(10);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT $1 FROM t WHERE big = $1",
        "SELECT 1 FROM t WHERE big = $1 LIMIT $1",
        "SELECT 1 FROM t WHERE big = $1 + 0",
        "SELECT 1 FROM t WHERE big = nullif($1, 7)",
        "SELECT 1 FROM t WHERE big = $1::smallint",
        "SELECT 1 FROM t WHERE big = $1 OR $1 = 7",
        "SELECT 1 FROM t WHERE big IN (SELECT id FROM orders WHERE id = $1)",
        "INSERT INTO t (big) SELECT big FROM t WHERE big = $1"
      })
  void thereIsNoneWhereAValueCouldMatter(String sql) {
    assertThat(lake.template(sql, List.of(DataType.BIGINT), List.of(5L))).isEmpty();
  }

  @Test
  void leavesNullsAndBadValuesToAFullAnalysis() {
    String sql = "SELECT 1 FROM t WHERE big IN ($1, 4, $2)";
    List<DataType> types = List.of(DataType.BIGINT, DataType.INTEGER);
    QueryTemplate template = lake.template(sql, types, List.of(1L, 2L)).orElseThrow();

    assertThat(template.with(lake.context(), List.of(4L, 4L)))
        .contains(lake.analyze(sql, types, List.of(4L, 4L)));
    assertThat(template.with(lake.context(), Arrays.asList(1L, null))).isEmpty();
    assertThat(template.with(lake.context(), List.of(1L, "two"))).isEmpty();
  }

  private Optional<QueryTemplate> template(String sql, List<DataType> types, Object value) {
    try {
      return lake.template(sql, types, List.of(value));
    } catch (GatewayException incomparable) {
      return Optional.empty();
    }
  }
}
